//! A scratch copy of a sample, and runs of the binary in it.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use expect_test::Expect;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Sandbox(TempDir);

pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Holds a copy of the worked example, with its `spancov.toml`.
    pub(crate) fn example() -> Self {
        Self::of("worked-example")
    }

    /// Holds a copy of this folder of `testdata`.
    pub(crate) fn of(sample: &str) -> Self {
        let sandbox = Self::empty();
        copy(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(sample),
            sandbox.0.path(),
        );
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn edit(&self, name: &str, change: impl FnOnce(String) -> String) -> &Self {
        self.write(name, change(self.read(name)))
    }

    /// `line` is split at spaces.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spancov"));
        command.args(line.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR").env_remove("COLUMNS");
        command
    }

    /// A shell script, in which `$SPANCOV` is the binary.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(script).current_dir(self.0.path());
        shell.env("SPANCOV", env!("CARGO_BIN_EXE_spancov")).env("TMPDIR", self.0.path());
        // Under a Git hook, these would turn the script's Git commands on the developer's own clone.
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            shell.env_remove(name);
        }
        shell
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub(crate) fn json(&self, line: &str) -> Value {
        let ran = self.run(&format!("{line} -o json"));
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        serde_json::from_str(&ran.stdout).unwrap()
    }

    /// Each command, as in `spancov faults run`, with its `--help`.
    pub(crate) fn helps(&self) -> Vec<(String, String)> {
        let (mut helps, mut pending) = (Vec::new(), vec![String::new()]);
        while let Some(words) = pending.pop() {
            let help = self.run(&format!("{words} --help")).stdout;
            let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1);
            let rows = rows.take_while(|row| !row.is_empty()).filter(|row| !row.starts_with("   "));
            let names = rows.filter_map(|row| row.split_whitespace().next());
            pending
                .extend(names.filter(|&name| name != "help").map(|name| format!("{words} {name}")));
            helps.push((format!("spancov{words}"), help));
        }
        helps
    }

    /// Bad input: status 2, nothing on standard output, and this message.
    #[expect(clippy::needless_pass_by_value, reason = "`expect![…]` reads better without an `&`")]
    pub(crate) fn refuses(&self, line: &str, message: Expect) {
        let ran = self.run(line);
        message.assert_eq(&ran.stderr);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    }
}

/// The `covered/total` of a suite, a service or a test.
pub(crate) fn ratio(item: &Value) -> String {
    format!("{}/{}", item["covered"], item["total"])
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}
