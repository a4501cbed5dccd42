//! A template as JAX-RS reads it (Jakarta REST 3.1, section 3.7).

use std::{cmp::Reverse, fmt::Write};

use fancy_regex::Regex;

use super::{PathTemplate, segment};

/// A template whose regexes may span slashes, and in which `*` is no wildcard.
#[derive(Clone, Debug)]
pub struct JaxRsPattern(Regex);

/// JAX-RS's ranking of the templates that match one path: the least gets the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct JaxRsRank {
    literal_characters: Reverse<usize>,
    variables: Reverse<usize>,
    regexes: Reverse<usize>,
}

impl JaxRsPattern {
    /// Whether it matches the decoded segments of a path, with a trailing slash or without.
    pub fn matches(&self, path: &[impl AsRef<str>]) -> bool {
        let mut text: String = path.iter().flat_map(|part| ["/", part.as_ref()]).collect();
        let bare = self.0.is_match(&text);
        text.push('/');
        bare.unwrap_or(false) || self.0.is_match(&text).unwrap_or(false)
    }
}

impl PathTemplate {
    /// The template under JAX-RS's rules; none if its regexes do not compile as one.
    pub fn jax_rs_pattern(&self) -> Option<JaxRsPattern> {
        let mut regex = String::from("^");
        for (literal, variable) in self.pieces() {
            regex += &fancy_regex::escape(literal);
            if let Some(variable) = variable {
                let own = regex_of(variable).map_or("[^/]+".to_owned(), segment::from_java);
                let _ = write!(regex, "(?:{own})");
            }
        }
        crate::regex::compile(&(regex + "$")).ok().map(JaxRsPattern)
    }

    /// Its rank under JAX-RS.
    pub fn jax_rs_rank(&self) -> JaxRsRank {
        let variables = || self.pieces().filter_map(|(_, variable)| variable);
        JaxRsRank {
            literal_characters: Reverse(self.pieces().map(|(literal, _)| literal.len()).sum()),
            variables: Reverse(variables().count()),
            regexes: Reverse(variables().filter_map(regex_of).count()),
        }
    }

    /// Each run of literal text, with what the braces after it hold.
    fn pieces(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let mut rest = Some(self.as_str());
        std::iter::from_fn(move || {
            let text = rest.take()?;
            let Some(open) = text.find('{') else { return Some((text, None)) };
            let close = open + segment::closing_brace(&text[open..])?;
            rest = Some(&text[close + 1..]);
            Some((&text[..open], Some(&text[open + 1..close])))
        })
    }
}

fn regex_of(variable: &str) -> Option<&str> {
    variable.split_once(':').map(|(_, regex)| regex.trim()).filter(|regex| !regex.is_empty())
}
