//! Embeds the files under `models/`, so that a new model file needs no change to the code.

use std::{env, fmt::Write, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=models");
    let mut files = Vec::new();
    for language in fs::read_dir("models")? {
        let language = language?;
        for file in fs::read_dir(language.path()).into_iter().flatten() {
            let file = file?.file_name().to_string_lossy().into_owned();
            if let Some(name) = file.strip_suffix(".toml") {
                files.push((language.file_name().to_string_lossy().into_owned(), name.to_owned()));
            }
        }
    }
    files.sort();
    let mut list = String::from("&[\n");
    for (language, name) in files {
        let path =
            format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/models/{language}/{name}.toml")"#);
        _ = writeln!(list, "({language:?}, {name:?}, include_str!({path})),");
    }
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&folder).join("models.rs"), list + "]")
}
