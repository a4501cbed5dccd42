//! Test ids. A test has the same id in every format that says enough, so that a tag can join it.

use std::collections::HashMap;

use model::{Selector, is_java_name};

/// A test's id, and the parts by which another format's account of it may be known.
#[derive(Clone)]
pub(crate) struct Name {
    pub(crate) id: String,
    /// Its class, file or feature. Empty if there is none.
    pub(crate) group: String,
    pub(crate) title: String,
}

impl Name {
    /// `group.title`.
    pub(crate) fn within(group: &str, title: &str) -> Self {
        let id = if group.is_empty() { title.to_owned() } else { format!("{group}.{title}") };
        Self { id, group: group.to_owned(), title: title.to_owned() }
    }

    /// `class.method[n]`, without the types of the parameters that JVM writers put in between.
    pub(crate) fn method(class: &str, written: &str) -> Self {
        let bare = || {
            let (method, rest) = written.split_once(['(', '{'])?;
            let (types, invocation) = rest.split_once([')', '}'])?;
            let is_type = |c: char| c.is_alphanumeric() || "_$.,[] ".contains(c);
            // Surefire may add the display name after the number.
            let numbers = invocation.split(' ').next()?;
            let plain = is_java_name(method)
                && types.chars().all(is_type)
                && !types.starts_with(|c: char| c.is_ascii_digit())
                && (invocation.is_empty() || numbers.starts_with('[') && numbers.ends_with(']'));
            plain.then(|| format!("{method}{numbers}"))
        };
        // Surefire numbers the rows of a `@ParameterizedClass` after the class and again after the
        // method.
        let bare_class = class.split('[').next().filter(|bare| bare.split('.').all(is_java_name));
        let numbers = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || "[]".contains(c));
        let class = bare_class
            .filter(|bare| numbers(&class[bare.len()..]) && written.contains(&class[bare.len()..]))
            .unwrap_or(class);
        Self::within(class, bare().as_deref().unwrap_or(written))
    }

    /// `file › describe › title`, as Playwright lists a test.
    pub(crate) fn in_file(file: &str, titles: &str) -> Self {
        let group = file.replace('\\', "/");
        let title = titles.rsplit(" › ").next().unwrap_or(titles).to_owned();
        Self { id: format!("{group} › {titles}"), group, title }
    }

    /// The selector of a name that [`Self::in_file`] made.
    pub(crate) fn in_playwright(&self) -> Option<Selector> {
        let titles = self.id.strip_prefix(&format!("{} › ", self.group))?.split(" › ");
        let titles = titles.map(str::to_owned).collect();
        Some(Selector::Playwright { file: self.group.clone(), titles })
    }

    /// An id that is taken as it is.
    pub(crate) fn whole(id: &str) -> Self {
        let dot = without_parameters(id).rfind('.');
        let (group, title) = dot.map_or(("", id), |dot| (&id[..dot], &id[dot + 1..]));
        Self { id: id.to_owned(), group: group.to_owned(), title: title.to_owned() }
    }

    /// The id that all rows of a parameterised test share.
    pub(crate) fn family(&self) -> &str {
        without_parameters(&self.id)
    }

    /// Whether the title is a display name, which hides the name of the method.
    pub(crate) fn is_displayed(&self) -> bool {
        !is_java_name(without_parameters(&self.title))
    }
}

/// `[2]` for a JUnit Platform id that ends in `[test-template-invocation:#2]`.
pub(crate) fn invocation(unique_id: &str) -> String {
    let numbers = unique_id.split(":#").skip(1).filter_map(|rest| rest.split_once(']'));
    numbers.flat_map(|(number, _)| ["[", number, "]"]).collect()
}

/// Adds `[1]`, `[2]` and so on to the titles that repeat, as those of an outline's rows do.
pub(crate) fn numbered(titles: &[&str]) -> Vec<String> {
    let mut counts = HashMap::<&str, (usize, usize)>::new();
    for title in titles {
        counts.entry(title).or_default().0 += 1;
    }
    let number = |title: &&str| match counts.get_mut(*title) {
        Some((2.., seen)) => {
            *seen += 1;
            format!("{title}[{seen}]")
        }
        _ => (*title).to_owned(),
    };
    titles.iter().map(number).collect()
}

fn without_parameters(text: &str) -> &str {
    text.split(['[', '(']).next().unwrap_or(text)
}
