//! The URLs that the HTML report links to.

use model::{Diagnostic, Slug};

/// No scheme here runs a script, and no value is filled in before the scheme ends.
const SCHEMES: [&str; 5] = ["https://", "http://", "file://", "vscode://", "idea://"];

/// A URL with placeholders in braces, which is safe to link to whatever fills them.
#[derive(Clone, Debug)]
pub struct LinkTemplate(String);

/// A template that was refused. It does not repeat the URL, which may hold a password.
#[derive(Debug, thiserror::Error)]
#[error("{option} {fault}")]
pub struct BadLink {
    option: &'static str,
    fault: String,
    example: &'static str,
}

impl Diagnostic for BadLink {
    fn code(&self) -> Slug {
        Slug::BadLinkTemplate
    }

    fn help(&self) -> Option<String> {
        Some(format!("write it like {} '{}'", self.option, self.example))
    }
}

impl LinkTemplate {
    /// A link to a source line. It needs `{file}`, and may have `{line}` and `{revision}`.
    pub fn source(text: &str) -> Result<Self, BadLink> {
        let example = "https://github.com/ORG/REPO/blob/{revision}/{file}#L{line}";
        Self::parse(text, &["{file}", "{line}", "{revision}"]).map_err(|fault| BadLink {
            option: "--source-url",
            fault,
            example,
        })
    }

    /// A link to a trace. It needs `{trace}`.
    pub fn trace(text: &str) -> Result<Self, BadLink> {
        let example = "http://localhost:16686/trace/{trace}";
        Self::parse(text, &["{trace}"]).map_err(|fault| BadLink {
            option: "--trace-url",
            fault,
            example,
        })
    }

    /// The first placeholder is required.
    fn parse(text: &str, placeholders: &[&str]) -> Result<Self, String> {
        let text = text.trim();
        let scheme = SCHEMES.iter().find(|scheme| text.to_ascii_lowercase().starts_with(**scheme));
        let scheme =
            scheme.ok_or_else(|| format!("must begin with one of {}", SCHEMES.join(" ")))?;
        if text[scheme.len()..].split(['/', '?', '#']).next().is_some_and(|host| host.contains('@'))
        {
            return Err(
                "holds a user or a password, which every reader of the report would get".into()
            );
        }
        // Other braces are left alone: Grafana, for one, takes JSON in its query.
        let words = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let mut words = words.filter(|word| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
        });
        if let Some(unknown) = words.find(|word| !placeholders.contains(&&*format!("{{{word}}}"))) {
            return Err(format!("has {{{unknown}}}, but takes only {}", placeholders.join(" ")));
        }
        if !text.contains(placeholders[0]) {
            return Err(format!("lacks {}", placeholders[0]));
        }
        Ok(Self(text.to_owned()))
    }

    /// The template with `{revision}` filled in. The page fills the other placeholders.
    pub(crate) fn at(&self, revision: Option<&str>) -> String {
        let commit =
            revision.filter(|revision| revision.chars().all(|c| c.is_ascii_alphanumeric()));
        self.0.replace("{revision}", commit.unwrap_or("HEAD"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_that_could_run_a_script_or_leak_is_refused() {
        for (text, fault) in [
            ("javascript:alert(1)//{file}", "must begin with"),
            (" JaVaScRiPt://%0aalert(1)//{file}", "must begin with"),
            ("data:text/html,{file}", "must begin with"),
            ("{file}", "must begin with"),
            ("https://ci:hunter2@git.example/{file}", "holds a user or a password"),
            ("https://git.example/{path}", "has {path}, but takes only {file} {line} {revision}"),
            ("https://git.example/#L{line}", "lacks {file}"),
        ] {
            let message = LinkTemplate::source(text).unwrap_err().to_string();
            assert!(message.contains(fault) && !message.contains("hunter2"), "{text}: {message}");
        }
    }

    #[test]
    fn the_revision_is_filled_in_and_json_is_left_alone() {
        let source = LinkTemplate::source("HTTPS://git.example/@a/{revision}/{file}").unwrap();
        assert_eq!(source.at(Some("9fc1")), "HTTPS://git.example/@a/9fc1/{file}");
        assert_eq!(source.at(None), "HTTPS://git.example/@a/HEAD/{file}");
        assert!(
            LinkTemplate::trace(r#"https://grafana.example/?left={"query":"{trace}"}"#).is_ok()
        );
    }
}
