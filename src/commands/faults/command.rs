//! The user's command, made to run one test. No shell reads the test's id.

use std::ffi::OsString;

use model::{Slug, TestFilter};
use viz::Format;

use crate::{
    commands::impact::execution::placeholder,
    failure::{Failure, Result},
};

const ID: &str = "{test}";

pub(super) struct Template(Vec<OsString>);

impl Template {
    pub(super) fn new(words: Vec<OsString>) -> Result<Self> {
        let refuse = |message: String, help| Err(Failure::new(Slug::BadUsage, message, help));
        for (at, word) in words.iter().enumerate() {
            let word = word.to_string_lossy();
            let runner =
                Format::RUNNERS.map(placeholder).into_iter().find(|name| word.contains(name));
            if let Some(runner) = runner.filter(|runner| at == 0 || word != *runner) {
                return refuse(
                    format!("{runner} must be an argument of its own"),
                    "it stands for several arguments",
                );
            }
            // Ids come from reports and traces, and a word with a space is likely a line of shell.
            let is_code =
                at == 0 || word.contains(char::is_whitespace) || is_script_flag(&words, at);
            if word.contains(ID) && is_code {
                let message = format!("{ID} is in `{word}`, where the test's id could run as code");
                return refuse(message, r#"in a line of shell, write "$SPANCOV_TEST" instead"#);
            }
        }
        Ok(Self(words))
    }

    /// The runners whose arguments it takes.
    pub(super) fn runners(&self) -> impl Iterator<Item = Format> {
        self.0.iter().filter_map(runner)
    }

    /// The program and its arguments, or None if they cannot hold this test's id.
    pub(super) fn fill(&self, test: &str, filter: &TestFilter) -> Option<Vec<OsString>> {
        let mut words = Vec::new();
        for word in &self.0 {
            match (runner(word), word.to_str()) {
                (Some(runner), _) => {
                    let arguments = viz::filter_arguments(filter, runner).unwrap_or_default();
                    words.extend(arguments.into_iter().map(OsString::from));
                }
                // It would be read as an option.
                (_, Some(plain)) if plain.starts_with(ID) && test.starts_with('-') => return None,
                (_, Some(plain)) => words.push(plain.replace(ID, test).into()),
                (_, None) => words.push(word.clone()),
            }
        }
        (!test.contains('\0')).then_some(words)
    }
}

/// Whether the word at `at` follows a shell and its `-c`. Windows's shells take all further words
/// for their line.
fn is_script_flag(words: &[OsString], at: usize) -> bool {
    let before: Vec<_> =
        words[..at].iter().map(|word| word.to_string_lossy().to_lowercase()).collect();
    let program = |word: &str| {
        word.rsplit(['/', '\\']).next().unwrap_or(word).trim_end_matches(".exe").to_owned()
    };
    let takes_the_rest = |word: &String| matches!(&*program(word), "cmd" | "powershell" | "pwsh");
    let in_windows_line =
        before.iter().any(takes_the_rest) && !before.iter().any(|word| word == "-file");
    in_windows_line
        || matches!(&before[..], [.., shell, flag]
            if program(shell).ends_with("sh") && flag.starts_with('-') && flag.ends_with('c'))
}

fn runner(word: &OsString) -> Option<Format> {
    Format::RUNNERS.into_iter().find(|&runner| *word == *placeholder(runner))
}

#[cfg(test)]
mod tests {
    use model::{Selector, TestCoverage};

    use super::*;

    fn template(words: &[&str]) -> Option<Template> {
        Template::new(words.iter().map(OsString::from).collect()).ok()
    }

    #[test]
    fn an_id_stays_one_argument() {
        let plain = template(&["run", "--only={test}", "{test}"]).unwrap();
        let fill = |test| plain.fill(test, &TestFilter::default());
        assert_eq!(fill("a b; $(c)").unwrap(), ["run", "--only=a b; $(c)", "a b; $(c)"]);
        assert_eq!(fill("--delete"), None);
    }

    #[test]
    fn a_runner_gets_its_filter_or_runs_everything() {
        let fill = |selector| {
            let tests = [TestCoverage { selector, ..TestCoverage::default() }];
            template(&["gradlew", "{gradle}"])
                .unwrap()
                .fill("a.B.c", &TestFilter::new(&tests, &tests))
        };
        assert_eq!(fill(Some(Selector::method("a.B", "c"))).unwrap(), ["gradlew", "--tests=a.B.c"]);
        assert_eq!(fill(None).unwrap(), ["gradlew"]);
    }

    #[test]
    fn an_id_is_kept_out_of_lines_of_shell() {
        for words in [&["sh", "-c", "run {test}"][..], &["bash", "-lc", "{test}"], &["{test}"]] {
            assert!(template(words).is_none());
        }
        assert!(template(&[r"C:\Windows\CMD.EXE", "/c", "run", "{test}"]).is_none());
        assert!(template(&["pwsh", "-File", "run.ps1", "{test}"]).is_some());
        assert!(template(&["sh", "-c", r#"run "$1""#, "sh", "{test}"]).is_some());
    }
}
