//! Tells a file's format by its content.
//!
//! A file is parsed once, as XML, JSON or a table. Each format of that syntax then gets a look,
//! and answers `None` if the file is not its own.

mod csv;
mod json;
mod junit;
mod record;

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::value::RawValue;

use crate::{
    Fault,
    files::File,
    report::{Placed, Report},
    time::Clock,
};

/// The formats, for messages.
pub(crate) const KNOWN: &str = "JUnit XML, or CSV or JSON with `test`, `start` and `end`";

/// A report, or `None` for a file of another format.
pub(crate) type Outcome = Result<Option<Report>, Placed>;

struct Format<Read> {
    /// Whether a text that does not parse was meant to be of this format.
    resembles: fn(&str) -> bool,
    read: Read,
}

type ReadXml = fn(Node<'_, '_>, &File, &mut Clock<'_>) -> Outcome;
type ReadJson = fn(&[&RawValue], &File, &mut Clock<'_>) -> Outcome;

const XML: &[Format<ReadXml>] = &[Format { resembles: junit::resembles, read: junit::read }];
const JSON: &[Format<ReadJson>] = &[Format { resembles: json::resembles, read: json::read }];

pub(crate) fn read(file: &File, clock: &mut Clock<'_>) -> Outcome {
    let report = match file.text.trim_start().chars().next() {
        Some('<') => read_xml(file, clock)?,
        Some('{' | '[') => read_json(file, clock)?,
        _ => None,
    };
    // A table's title may begin with any character.
    report.map_or_else(|| csv::read(file, clock), |report| Ok(Some(report)))
}

fn read_xml(file: &File, clock: &mut Clock<'_>) -> Outcome {
    // XML allows nothing before its declaration, but a pasted file often has a blank line there.
    let text = file.text.trim_start();
    let (skipped, skipped_lines) = (file.text.len() - text.len(), file.line_at(0) - 1);
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    match Document::parse_with_options(text, options) {
        Ok(document) => XML
            .iter()
            .find_map(|format| (format.read)(document.root_element(), file, clock).transpose())
            .transpose()
            .map_err(|(offset, fault)| (skipped + offset, fault)),
        Err(error) if XML.iter().any(|format| (format.resembles)(text)) => {
            let offset = match error {
                roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
                    file.text.len()
                }
                _ => file.offset_of_line(skipped_lines + error.pos().row as usize),
            };
            Err((offset, Fault::Syntax { syntax: "XML", cause: error.to_string() }))
        }
        Err(_) => Ok(None),
    }
}

fn read_json(file: &File, clock: &mut Clock<'_>) -> Outcome {
    let mut stream = serde_json::Deserializer::from_str(&file.text).into_iter::<&RawValue>();
    let (mut values, mut torn_at) = (Vec::new(), None);
    while let Some(value) = stream.next() {
        let rest = stream.byte_offset();
        match value {
            Ok(value) => values.push(value),
            Err(_) if !values.is_empty() && is_torn_line(&file.text[rest..]) => {
                torn_at = Some(rest);
                break;
            }
            Err(error) if JSON.iter().any(|format| (format.resembles)(&file.text)) => {
                let fault = Fault::Syntax { syntax: "JSON", cause: error.to_string() };
                return Err((file.offset_of_line(error.line()), fault));
            }
            Err(_) => return Ok(None),
        }
    }
    let report = JSON.iter().find_map(|format| (format.read)(&values, file, clock).transpose());
    Ok(report.transpose()?.map(|report| Report { torn_at, ..report }))
}

/// Whether `rest` is the beginning of one line of JSON, as a killed writer leaves it.
fn is_torn_line(rest: &str) -> bool {
    let line = rest.trim();
    !line.contains('\n') && serde_json::from_str::<&RawValue>(line).is_err_and(|e| e.is_eof())
}
