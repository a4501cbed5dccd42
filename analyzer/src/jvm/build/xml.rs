//! Parses a POM or a `web.xml`.

use std::{io, path::Path, sync::LazyLock};

pub(crate) use input::xml::parse;
use regex::{Captures, Regex};

use crate::pattern::regex;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| regex(r"&([A-Za-z][A-Za-z0-9]*);"));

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
