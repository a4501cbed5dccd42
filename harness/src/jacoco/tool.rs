//! Runs `jacococli.jar`.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::{Analysis, Error, Executions, wire};

/// JaCoCo's command-line tool.
pub struct Tool(PathBuf);

impl Tool {
    /// The `named` jar, else that of `SPANCOV_JACOCO_CLI`, else the newest in `~/.m2`.
    pub fn find(named: Option<&Path>) -> Result<Self, Error> {
        let from_environment = env::var_os("SPANCOV_JACOCO_CLI").filter(|jar| !jar.is_empty());
        let tool = match named.map(Path::to_owned).or(from_environment.map(PathBuf::from)) {
            Some(jar) if jar.is_file() => Self(jar),
            Some(jar) => return Err(Error::NoToolAt(jar)),
            None => Self(in_maven_repository().ok_or(Error::NoTool)?),
        };
        // A missing Java must show before the tests run, and not after.
        tool.run(&["version".into()])?;
        Ok(tool)
    }

    /// The lines of `classes`, which are folders or archives, and those that `executions` ran.
    pub fn analyze(&self, executions: &Executions, classes: &[PathBuf]) -> Result<Analysis, Error> {
        let folder = crate::private_folder()?;
        let (exec, xml) = (folder.path().join("dump.exec"), folder.path().join("report.xml"));
        fs::write(&exec, wire::exec_file(executions))?;
        let mut arguments = vec!["report".into(), exec.into(), "--xml".into(), (&xml).into()];
        for path in classes {
            arguments.extend(["--classfiles".into(), std::path::absolute(path)?.into()]);
        }
        let said = self.run(&arguments)?;
        let names: Vec<_> = classes.iter().map(|path| path.display().to_string()).collect();
        let mut analysis = Analysis::read(&names.join(", "), &fs::read_to_string(xml)?)?;
        let other_builds = said.lines().filter_map(|line| {
            let name = line.strip_prefix("[WARN] Execution data for class ")?;
            name.strip_suffix(" does not match.").map(str::to_owned)
        });
        // The tool is content if one instance of several ran this build.
        let mixed = executions.in_several_builds().filter(|name| analysis.classes.contains(name));
        analysis.mismatched = other_builds.chain(mixed).collect();
        Ok(analysis)
    }

    fn run(&self, arguments: &[OsString]) -> Result<String, Error> {
        let home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin"));
        let java = home.filter(|folder| folder.is_dir()).unwrap_or_default().join("java");
        let mut command = Command::new(java);
        // The agents that are meant for the services would attach to this JVM too.
        command.env_remove("JAVA_TOOL_OPTIONS").env_remove("JDK_JAVA_OPTIONS");
        command.args(["-XX:TieredStopAtLevel=1", "-jar"]).arg(&self.0).args(arguments);
        let output = command.stdin(Stdio::null()).output()?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into());
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let causes = complaint.lines().filter(|line| !line.starts_with('\t'));
        Err(Error::Failed(causes.collect::<Vec<_>>().join("\n  ")))
    }
}

fn in_maven_repository() -> Option<PathBuf> {
    let versions = env::home_dir()?.join(".m2/repository/org/jacoco/org.jacoco.cli");
    let jars = fs::read_dir(versions).ok()?.flatten().filter_map(|entry| {
        let version = entry.file_name().into_string().ok()?;
        let jar = entry.path().join(format!("org.jacoco.cli-{version}-nodeps.jar"));
        let numbers: Vec<u32> = version.split('.').map_while(|part| part.parse().ok()).collect();
        jar.is_file().then_some((numbers, jar))
    });
    jars.max().map(|(_, jar)| jar)
}

/// Where Maven, or else Gradle, has put the classes of a module, without those of its tests.
pub fn usual_classes(module: &Path) -> Vec<PathBuf> {
    let maven = module.join("target/classes");
    if maven.is_dir() {
        return vec![maven];
    }
    let languages = ["java", "kotlin", "groovy", "scala"];
    let gradle = languages.map(|language| module.join(format!("build/classes/{language}/main")));
    gradle.into_iter().filter(|folder| folder.is_dir()).collect()
}
