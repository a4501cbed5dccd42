//! Tests of the model files themselves. Each language tests what its models read.

use std::collections::BTreeSet;

use super::{Models, format::FILES, signs};

#[test]
fn every_model_file_is_valid() {
    for language in FILES.iter().map(|(language, ..)| *language).collect::<BTreeSet<_>>() {
        let files = FILES.iter().filter(|(own, ..)| *own == language);
        let models = Models::parse(files.map(|(_, name, text)| (*name, *text)));
        signs::compile_all(&models.unwrap_or_else(|error| panic!("{language}/{error}")));
    }
}
