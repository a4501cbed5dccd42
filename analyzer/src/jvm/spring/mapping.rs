//! The values of one mapping annotation.

use model::Method;

use super::annotations::Merged;
use crate::jvm::{
    index::{ConstantError, Index},
    syntax::{Expression, simple_name},
};

/// A class's or a method's mapping, with its constants resolved and its placeholders still open.
pub(super) struct Mapping {
    /// Never empty: no path is one empty path.
    pub(super) paths: Vec<Result<String, ConstantError>>,
    methods: Result<Vec<Method>, String>,
    /// The values of each of [`CONDITIONS`].
    conditions: [Vec<String>; 5],
}

/// Each condition's attributes, and whether a method's values add to its class's or replace them.
const CONDITIONS: [(&[&str], bool); 5] = [
    (&["params"], true),
    (&["headers"], true),
    (&["consumes", "contentType"], false),
    (&["produces", "accept"], false),
    (&["version"], false),
];

impl Default for Mapping {
    fn default() -> Self {
        Self {
            paths: vec![Ok(String::new())],
            methods: Ok(Vec::new()),
            conditions: Default::default(),
        }
    }
}

impl Mapping {
    pub(super) fn read(index: &Index<'_>, merged: &Merged<'_>) -> Self {
        let mut paths = merged.texts(index, &["path"]);
        if paths.is_empty() {
            paths.push(Ok(String::new()));
        }
        let conditions = CONDITIONS.map(|(names, _)| merged.descriptions(index, names));
        Self { paths, methods: methods(index, merged), conditions }
    }

    /// The HTTP methods of a class and its method are united. The error is a name that is none.
    pub(super) fn methods_under(&self, class: &Self) -> Result<Vec<Method>, String> {
        let mut methods = [class.methods.clone()?, self.methods.clone()?].concat();
        if methods.is_empty() {
            methods.push(Method::Any);
        }
        Ok(methods)
    }

    pub(super) fn conditions_under(&self, class: &Self) -> Vec<String> {
        let mut conditions = Vec::new();
        for (((names, adds), own), outer) in
            CONDITIONS.iter().zip(&self.conditions).zip(&class.conditions)
        {
            let inherited = outer.iter().filter(|_| *adds || own.is_empty());
            let values = inherited.chain(own).filter(|value| !value.is_empty());
            conditions.extend(values.map(|value| format!("{}={value}", names[0])));
        }
        conditions
    }
}

fn methods(index: &Index<'_>, merged: &Merged<'_>) -> Result<Vec<Method>, String> {
    if let Some(fixed) =
        Method::parse(merged.name.trim_end_matches("Mapping").trim_end_matches("Exchange"))
    {
        return Ok(vec![fixed]);
    }
    // `@RequestMapping` takes constants of an enum, and `@HttpExchange` takes text.
    let names = merged.items(&["method"]).into_iter().map(|(scope, item)| {
        match (index.evaluate(scope, item), item) {
            (Ok(text), _) => text,
            (Err(_), Expression::Name(name)) => simple_name(name).to_owned(),
            (Err(error), _) => error.to_string(),
        }
    });
    names.filter(|name| !name.is_empty()).map(|name| Method::parse(&name).ok_or(name)).collect()
}
