//! Parses a POM or a `web.xml`.

use std::{error::Error, io, path::Path, sync::LazyLock};

use regex::{Captures, Regex};
use roxmltree::{Document, ParsingOptions};

/// Old files declare entities for letters such as `&oslash;`. No other kind is safe to expand.
static SHORT_ENTITY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"<!ENTITY\s+\S+\s+(?:"(?:&#[0-9A-Fa-fx]{1,8};|[^"&]{0,64})"|'[^'&]{0,64}')"#;
    Regex::new(pattern).expect("the pattern is valid")
});

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"&([A-Za-z][A-Za-z0-9]*);").expect("the pattern is valid"));

/// Maven also knows HTML's entities, such as `&nbsp;`. Only prose has them, so they become spaces.
pub(super) fn read(path: &Path) -> io::Result<String> {
    let text = super::read_text(path)?;
    if text.contains("<!ENTITY") {
        return Ok(text);
    }
    let known = |found: &Captures<'_>| match &found[1] {
        "amp" | "lt" | "gt" | "quot" | "apos" => found[0].to_owned(),
        _ => " ".to_owned(),
    };
    Ok(REFERENCE.replace_all(&text, known).into_owned())
}

pub(super) fn parse(text: &str) -> Result<Document<'_>, Box<dyn Error>> {
    let entities = text.matches("<!ENTITY").count();
    if entities > 0 && entities > SHORT_ENTITY.find_iter(text).count() {
        return Err("it declares entities that can expand without bound".into());
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Ok(Document::parse_with_options(text.trim_start(), options)?)
}
