//! Parses a POM or a `web.xml`.

use std::{error::Error, sync::LazyLock};

use regex::Regex;
use roxmltree::{Document, ParsingOptions};

/// Old files declare entities for letters such as `&oslash;`. No other kind is safe to expand.
static SHORT_ENTITY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"<!ENTITY\s+\S+\s+(?:"(?:&#[0-9A-Fa-fx]{1,8};|[^"&]{0,64})"|'[^'&]{0,64}')"#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub(super) fn parse(text: &str) -> Result<Document<'_>, Box<dyn Error>> {
    let entities = text.matches("<!ENTITY").count();
    if entities > 0 && entities > SHORT_ENTITY.find_iter(text).count() {
        return Err("it declares entities that can expand without bound".into());
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Ok(Document::parse_with_options(text.trim_start(), options)?)
}
