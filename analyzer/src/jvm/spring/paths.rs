//! Joins a class's paths with a method's, as Spring does.

use model::{PathTemplate, Slug, TemplateError};

use crate::jvm::build::{Config, PlaceholderError};

pub(super) struct Pattern {
    pub(super) template: PathTemplate,
    pub(super) trailing_slash: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum PathError {
    #[error(transparent)]
    Placeholder(#[from] PlaceholderError),
    #[error("`{0}` holds a SpEL expression, which only the running application can evaluate")]
    Expression(String),
    #[error("`{0}` is in a file that is not UTF-8")]
    Encoding(String),
    #[error(transparent)]
    Template(#[from] TemplateError),
}

impl PathError {
    pub(super) fn code(&self) -> Slug {
        match self {
            Self::Placeholder(_) => Slug::UnresolvedPlaceholder,
            Self::Expression(_) => Slug::UnresolvedExpression,
            Self::Encoding(_) | Self::Template(_) => Slug::InvalidPath,
        }
    }
}

/// Every prefix with every path, under the application's `base` for them.
pub(super) fn patterns(
    base: &str,
    prefixes: &[String],
    paths: &[String],
    config: &Config,
) -> Vec<Result<Pattern, PathError>> {
    prefixes
        .iter()
        .flat_map(|prefix| paths.iter().map(move |path| pattern(base, prefix, path, config)))
        .collect()
}

pub(super) fn pattern(
    base: &str,
    prefix: &str,
    path: &str,
    config: &Config,
) -> Result<Pattern, PathError> {
    let own = join(&fill(prefix, config)?, &fill(path, config)?);
    let joined = join(&fill(base, config)?, &own);
    let template = PathTemplate::parse(&joined)?;
    Ok(Pattern { trailing_slash: joined.ends_with('/') && template.as_str() != "/", template })
}

fn fill(path: &str, config: &Config) -> Result<String, PathError> {
    config.fill(path)?;
    // A webhook's mapping may hold its token, which then stands as a variable.
    let path = config.fill_or(path, &|key| format!("{{{}}}", key.replace(['.', '[', ']'], "-")));
    if path.contains("#{") {
        Err(PathError::Expression(path))
    } else if path.contains(char::REPLACEMENT_CHARACTER) {
        Err(PathError::Encoding(path))
    } else if path.is_empty() || path.starts_with('/') {
        Ok(path)
    } else {
        Ok(format!("/{path}"))
    }
}

fn join(prefix: &str, path: &str) -> String {
    if path.is_empty() {
        return prefix.to_owned();
    }
    // A class's pattern with wildcards and no variable gives way to a path that it matches.
    let segments: Vec<_> = path[1..].split('/').collect();
    let has_only_wildcards = prefix.contains(['*', '?']) && !prefix.contains('{');
    if has_only_wildcards
        && prefix != path
        && PathTemplate::parse(prefix).is_ok_and(|outer| outer.matches(&segments))
    {
        return path.to_owned();
    }
    let prefix = prefix.strip_suffix("/*").or(prefix.strip_suffix('/')).unwrap_or(prefix);
    format!("{prefix}{path}")
}
