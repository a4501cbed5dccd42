//! The trend as a line chart, alone or on a page with its tables.

use std::io::{self, Write};

use model::Trend;

use crate::{
    tables::{self, Field},
    wording::{percent, plain_finding, xml},
};

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 260.0;
const LEFT: f64 = 48.0;
const MARGIN: f64 = 28.0;
/// More labels than this would run into each other.
const MOST_LABELS: usize = 8;

pub(crate) fn svg(trend: &Trend, out: &mut dyn Write) -> io::Result<()> {
    let y = |percent: f64| HEIGHT - MARGIN - percent / 100.0 * (HEIGHT - 2.0 * MARGIN);
    let step = (WIDTH - LEFT - 3.0 * MARGIN) / trend.runs.len().saturating_sub(1).max(1) as f64;
    let points: Vec<_> = (trend.runs.iter().enumerate())
        .filter_map(|(at, run)| {
            Some((at, run, LEFT + MARGIN + step * at as f64, y(run.ratio.percent()?.value())))
        })
        .collect();
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" role="img" font-family="sans-serif" font-size="12" fill="#444444">
<title>Endpoint coverage by run</title>
<rect width="100%" height="100%" rx="6" fill="#ffffff"/>"##
    )?;
    for mark in [0.0, 25.0, 50.0, 75.0, 100.0] {
        let (y, right, label) = (y(mark), WIDTH - MARGIN, LEFT - 6.0);
        writeln!(
            out,
            r##"<path d="M{LEFT} {y}H{right}" stroke="#dddddd"/><text x="{label}" y="{y}" dy="4" text-anchor="end">{mark}%</text>"##
        )?;
    }
    let line: Vec<_> = points.iter().map(|(.., x, y)| format!("{x:.1},{y:.1}")).collect();
    writeln!(
        out,
        r##"<polyline points="{}" fill="none" stroke="#0b62a4" stroke-width="2"/>"##,
        line.join(" ")
    )?;
    let every = trend.runs.len().div_ceil(MOST_LABELS);
    for &(at, run, x, y) in &points {
        let figure = percent(run.ratio);
        writeln!(
            out,
            r##"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="#0b62a4"><title>{}: {figure} ({})</title></circle>"##,
            xml(&run.name),
            run.ratio
        )?;
        // Counted from the end, so that the latest run always has its label.
        if (trend.runs.len() - 1 - at).is_multiple_of(every) {
            let day = run.time.map_or_else(
                || format!("run {}", at + 1),
                |time| time.to_string().chars().take(10).collect(),
            );
            writeln!(
                out,
                r#"<g text-anchor="middle"><text x="{x:.1}" y="{y:.1}" dy="-10">{figure}</text><text x="{x:.1}" y="{HEIGHT}" dy="-8">{day}</text></g>"#
            )?;
        }
    }
    writeln!(out, "</svg>")
}

pub(crate) fn html(trend: &Trend, out: &mut dyn Write) -> io::Result<()> {
    let sheet = tables::trend::sheet(trend);
    let headline = xml(&sheet.headline.iter().map(Field::text).collect::<Vec<_>>().join(" "));
    writeln!(
        out,
        r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{headline}</title>
<style>
:root {{ color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }}
main {{ max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }}
h1 {{ font-size: 1.5rem }} h2 {{ font-size: 1.1rem; margin-top: 2rem }} svg {{ width: 100% }} pre {{ white-space: pre-wrap }}
table {{ border-collapse: collapse; width: 100% }} th, td {{ text-align: left; padding: .3rem .6rem; border-bottom: 1px solid #8884 }}
</style>
<main><h1>{headline}</h1>"#
    )?;
    sheet.remarks.iter().try_for_each(|remark| writeln!(out, "<p>{}</p>", xml(remark)))?;
    for (level, finding) in &sheet.findings {
        let lines: Vec<_> = plain_finding(*level, finding).lines().map(xml).collect();
        writeln!(out, "<pre>{}</pre>", lines.join("\n"))?;
    }
    svg(trend, out)?;
    for table in &sheet.tables {
        writeln!(
            out,
            "<h2>{}</h2>\n<table><tr><th>{}</tr>",
            table.title,
            table.header.join("<th>")
        )?;
        for row in &table.rows {
            let cells: Vec<_> = row.iter().map(|field| xml(field.text())).collect();
            writeln!(out, "<tr><td>{}</tr>", cells.join("<td>"))?;
        }
        writeln!(out, "</table>")?;
    }
    writeln!(out, "</main></html>")
}
