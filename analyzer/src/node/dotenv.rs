//! Reads `.env` files.

use std::{collections::BTreeMap, path::Path};

use crate::workspace::read_text;

/// The variables of some files in a folder, of which a later one wins. A value that is made of
/// other variables is left out.
pub(super) fn read(folder: &Path, names: &[&str]) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    for name in names {
        let text = read_text(&folder.join(name)).unwrap_or_default();
        let lines = text
            .lines()
            .map(|line| line.trim().trim_start_matches("export "))
            .filter(|line| !line.starts_with('#'));
        for (name, value) in
            lines.filter_map(|line| line.split_once('=')).filter(|(_, value)| !value.contains('$'))
        {
            let value = value.split(" #").next().unwrap_or(value).trim().trim_matches(['"', '\'']);
            variables.insert(name.trim().to_owned(), value.to_owned());
        }
    }
    variables
}
