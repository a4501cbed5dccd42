//! A list written by hand: one endpoint on each line, as `SERVICE METHOD PATH`.

use model::{Address, Endpoint, Inventory};

use super::{Fault, SpecError, formats::Format, references::shown};

/// Reads a list, or gives `None` if the text does not begin like one. Where the user has named a
/// `service`, a line may leave out its own.
pub fn read_list(
    location: &str,
    text: &str,
    service: Option<&str>,
) -> Result<Option<Inventory>, SpecError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = (1..).zip(text.lines()).filter_map(|(number, line)| {
        let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        let words: Vec<_> = words.collect();
        (!words.is_empty() && !is_heading(&words)).then_some((number, words))
    });
    let lines: Vec<_> = lines.collect();
    // Looking at two lines lets a slip in the first be reported as what it is.
    if !lines.iter().take(2).any(|(_, words)| is_entry(words)) || is_schema(location, &text) {
        return Ok(None);
    }
    let file = shown(location);
    let endpoints = lines.iter().map(|(number, words)| {
        let broken = |cause| SpecError { file: file.clone(), fault: Fault::List(*number, cause) };
        let endpoint = endpoint(words, service).map_err(broken)?;
        Ok(Endpoint { file: Some(file.clone()), line: Some(*number), ..endpoint })
    });
    let endpoints = endpoints.collect::<Result<_, _>>()?;
    Ok(Some(Inventory::join([Inventory { endpoints, ..Inventory::default() }])))
}

fn endpoint(words: &[&str], named: Option<&str>) -> Result<Endpoint, String> {
    let (service, method, path) = match (words, named) {
        ([service, method, path], _) => (*service, method, path),
        ([method, path], Some(service)) => (service, method, path),
        ([method, _], None) if is_method(method) => return Err("it names no service".to_owned()),
        _ => return Err(format!("it has {} words, and not three", words.len())),
    };
    let address = Address::parse(method, path).map_err(|error| error.to_string())?;
    Ok(Endpoint::at(service, address))
}

/// Whether the words have the shape of an entry. A line of YAML or JSON has a key with a colon.
fn is_entry(words: &[&str]) -> bool {
    let before_path = &words[..words.len() - 1];
    before_path.iter().take(2).any(|word| is_method(word))
        && !before_path.iter().any(|word| word.contains([':', '{', '"', '/', '*']))
        && words.len() <= 3
}

/// `QUERY` is a method of HTTP, so `type Query {` has the shape of an entry.
fn is_schema(location: &str, text: &str) -> bool {
    matches!(Format::of(location, text), Some(Format::GraphQl | Format::Protobuf))
}

fn is_method(word: &str) -> bool {
    Address::methods().any(|method| method.eq_ignore_ascii_case(word))
}

/// Whether the words are the titles of the columns, as a list pasted from a spreadsheet has them.
fn is_heading(words: &[&str]) -> bool {
    let titles = ["service", "method", "path"];
    words.iter().all(|word| titles.iter().any(|title| title.eq_ignore_ascii_case(word)))
}
