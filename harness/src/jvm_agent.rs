//! Puts our test listeners into the JVMs of a Maven or Gradle build that knows nothing of them.
//!
//! The binary holds only Java sources. The user's own JDK, which the build needs anyway, compiles
//! the agent here, and the agent compiles a listener once it meets a test framework.

use std::{
    env,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use model::{Slug, Warning};

use crate::Environment;

/// Every JVM reads this variable, whatever `argLine` or `jvmArgs` the build sets.
const OPTIONS: &str = "JAVA_TOOL_OPTIONS";

const BUILD_TOOLS: [&str; 5] = ["mvn", "mvnw", "mvnd", "gradle", "gradlew"];
const BUILD_FILES: [&str; 5] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

const AGENT: &str = include_str!("../../integrations/jvm-agent/ListenerAgent.java");
const MANIFEST: &str = "Premain-Class: spancov.agent.ListenerAgent\n";

/// Pairs each named class of `integrations/jvm` with its source.
macro_rules! sources {
    ($($class:literal),*) => {
        [$((
            $class,
            include_str!(concat!("../../integrations/jvm/src/main/java/spancov/", $class, ".java")),
        )),*]
    };
}

const LISTENERS: &[(&str, &str)] = &sources![
    "CucumberIds",
    "CurrentTest",
    "Junit4Listeners",
    "JunitIds",
    "JunitListener",
    "JunitSelectors",
    "LauncherLoader",
    "MavenFork",
    "Run",
    "Selector",
    "TestNgListener",
    "Windows"
];

/// If `command` may be a Maven or Gradle build, makes the agent in the new `folder` and names it in
/// `environment`. Where that fails, the tests run without it, and `environment` has a notice.
pub fn attach(command: &[OsString], folder: &Path, environment: &mut Environment) {
    // Beside a build file, a script or a Makefile may well start the build.
    if !names_build_tool(command) && !BUILD_FILES.iter().any(|file| Path::new(file).is_file()) {
        return;
    }
    match build(folder) {
        Ok(jar) => environment.set(OPTIONS, with_agent(env::var_os(OPTIONS), &jar)),
        Err(cause) => environment.notices.push(Warning::new(
            Slug::NoJvmAgent,
            format!(
                "cannot make the agent that times each test, so the times are those of the \
                 build's reports: {cause}"
            ),
            "set JAVA_HOME to a JDK, or give --no-jvm-agent",
        )),
    }
}

/// Looks at the words inside an argument too, as in `sh -c 'cd e2e && ./mvnw verify'`.
fn names_build_tool(command: &[OsString]) -> bool {
    command.iter().any(|argument| {
        let argument = argument.to_string_lossy();
        let words =
            argument.split(|letter: char| letter.is_whitespace() || ";&|(".contains(letter));
        words
            .filter_map(|word| Path::new(word).file_stem()?.to_str())
            .any(|program| BUILD_TOOLS.contains(&program))
    })
}

/// Gives the agent's jar, beside which it expects the listeners' sources.
fn build(folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder.join("spancov"))?;
    for (class, source) in LISTENERS {
        fs::write(folder.join(format!("spancov/{class}.java")), source)?;
    }
    fs::write(folder.join("ListenerAgent.java"), AGENT)?;
    fs::write(folder.join("manifest"), MANIFEST)?;
    // A toolchain may run the tests on an older Java than the build.
    run_jdk_tool(
        folder,
        "javac",
        "-source 8 -target 8 -proc:none -nowarn -d . ListenerAgent.java",
    )?;
    run_jdk_tool(folder, "jar", "cfm agent.jar manifest spancov/agent")?;
    std::path::absolute(folder.join("agent.jar"))
}

/// Takes the JDK that Maven and Gradle would.
fn run_jdk_tool(folder: &Path, tool: &str, arguments: &str) -> io::Result<()> {
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let program = home.map_or_else(|| tool.into(), |home| Path::new(&home).join("bin").join(tool));
    let mut command = Command::new(&program);
    command.arg("-J-XX:TieredStopAtLevel=1").args(arguments.split(' ')).current_dir(folder);
    // The agents that are meant for the services would attach to this JVM too.
    command.env_remove(OPTIONS).stdin(Stdio::null());
    let cause = match command.output() {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        Err(error) => error.to_string(),
    };
    Err(io::Error::other(format!("{}: {cause}", program.display())))
}

/// The JVM splits the variable at spaces, except between quotes.
fn with_agent(own_options: Option<OsString>, jar: &Path) -> OsString {
    let mut options = own_options.unwrap_or_default();
    if !options.is_empty() {
        options.push(" ");
    }
    let needs_quotes = jar.to_string_lossy().contains([' ', '\'']);
    let quote = if needs_quotes { "\"" } else { "" };
    options.extend([quote.as_ref(), "-javaagent:".as_ref(), jar.as_os_str(), quote.as_ref()]);
    options
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_tool_is_found_wherever_the_command_names_it() {
        let names = |words: &[&str]| {
            names_build_tool(&words.iter().map(OsString::from).collect::<Vec<_>>())
        };
        assert!(names(&["/opt/maven/bin/mvn", "verify"]));
        assert!(names(&["xvfb-run", "gradlew.bat", "test"]));
        assert!(names(&["sh", "-c", "cd e2e&&./mvnw verify"]));
        assert!(!names(&["npx", "playwright", "test", "gradle/upgrade.spec.js"]));
    }

    #[test]
    fn the_user_s_options_stay_and_a_path_stays_one_word() {
        let jar = Path::new("/tmp/a/agent.jar");
        assert_eq!(with_agent(None, jar), "-javaagent:/tmp/a/agent.jar");
        let options = with_agent(Some("-Xmx1g".into()), Path::new("/my files/agent.jar"));
        assert_eq!(options, r#"-Xmx1g "-javaagent:/my files/agent.jar""#);
    }
}
