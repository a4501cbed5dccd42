//! The user's command, made to run one test. No shell reads the test's id.

use std::ffi::OsString;

use model::{ChosenTest, Impact};
use viz::{Format, Subject};

use crate::failure::{Failure, Result};

const ID: &str = "{test}";
const RUNNERS: [(&str, Format); 4] = [
    ("{maven}", Format::Maven),
    ("{gradle}", Format::Gradle),
    ("{pytest}", Format::Pytest),
    ("{playwright}", Format::Playwright),
];

pub(super) struct Template(Vec<OsString>);

impl Template {
    pub(super) fn new(words: Vec<OsString>) -> Result<Self> {
        let refuse = |message: String, help| Err(Failure::new("bad-usage", message, help));
        for (at, word) in words.iter().enumerate() {
            let word = word.to_string_lossy();
            let runner = RUNNERS.iter().map(|runner| runner.0).find(|name| word.contains(name));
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

    /// The program and its arguments, or None if they cannot name this test.
    pub(super) fn fill(&self, test: &str) -> Option<Vec<OsString>> {
        let mut words = Vec::new();
        for word in &self.0 {
            match (RUNNERS.iter().find(|runner| word == runner.0), word.to_str()) {
                (Some(&(_, runner)), _) => words.extend(filter(test, runner)?),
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
    let before: Vec<_> = words[..at].iter().map(|it| it.to_string_lossy().to_lowercase()).collect();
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

/// The arguments that `impact` would give for this test alone.
fn filter(test: &str, runner: Format) -> Option<Vec<OsString>> {
    let tests = vec![ChosenTest { id: test.to_owned(), suite: None, reason: String::new() }];
    let (impact, mut line) = (Impact { tests, ..Impact::default() }, Vec::new());
    viz::render(Subject::Impact(&impact), runner, &viz::Options::default(), &mut line).ok()?;
    let words: Vec<_> =
        String::from_utf8_lossy(&line).split_whitespace().map(OsString::from).collect();
    (!words.is_empty()).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn template(words: &[&str]) -> Option<Template> {
        Template::new(words.iter().map(OsString::from).collect()).ok()
    }

    #[test]
    fn an_id_stays_one_argument() {
        let plain = template(&["run", "--only={test}", "{test}"]).unwrap();
        assert_eq!(plain.fill("a b; $(c)").unwrap(), ["run", "--only=a b; $(c)", "a b; $(c)"]);
        assert_eq!(plain.fill("--delete"), None);
    }

    #[test]
    fn a_runner_gets_its_filter_or_does_not_run() {
        let gradle = template(&["gradlew", "{gradle}"]).unwrap();
        assert_eq!(
            gradle.fill("a.CartTest.pays").unwrap(),
            ["gradlew", "--tests=a.CartTest.pays*"]
        );
        assert_eq!(gradle.fill("free text"), None);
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
