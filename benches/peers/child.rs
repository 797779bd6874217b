//! A program in another language that is built and made ready before any timing starts, and then works whenever it is asked to.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::process::{self, ChildStdout, Command, Stdio};

use tempfile::TempDir;

pub struct Child {
    process: process::Child,
    answers: BufReader<ChildStdout>,
    _folder: TempDir,
}

/// Its first line of errors, if it fails.
pub fn run(command: &mut Command) -> Result<(), String> {
    match command.current_dir(env!("CARGO_MANIFEST_DIR")).output() {
        Ok(output) if output.status.success() => Ok(()),
        Ok(output) => Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("").to_owned()),
        Err(error) => Err(error.to_string()),
    }
}

impl Child {
    /// `build` is what `g++` is given, from the top of the repository.
    pub fn start(build: &[impl AsRef<OsStr>], arguments: &[impl AsRef<OsStr>]) -> Result<Child, String> {
        let folder = tempfile::tempdir().expect("a scratch folder");
        let program = folder.path().join("peer");
        run(Command::new("g++").args(["-std=c++17", "-O2"]).args(build).arg("-o").arg(&program))?;
        Ok(Child::of(Command::new(program).args(arguments), folder))
    }

    /// `project` is the folder of a `Bench.csproj`.
    pub fn start_dotnet(project: &str, arguments: &[&str]) -> Result<Child, String> {
        let folder = tempfile::tempdir().expect("a scratch folder");
        run(Command::new("dotnet")
            .args(["build", project, "--configuration", "Release", "--output"])
            .arg(folder.path()))?;
        Ok(Child::of(Command::new("dotnet").arg(folder.path().join("Bench.dll")).args(arguments), folder))
    }

    fn of(command: &mut Command, folder: TempDir) -> Child {
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("it was just built");
        Child { answers: BufReader::new(process.stdout.take().expect("a pipe")), process, _folder: folder }
    }

    pub fn answer(&mut self) -> String {
        let mut line = String::new();
        assert!(self.answers.read_line(&mut line).expect("a pipe") > 0, "the program has ended");
        line.trim().to_owned()
    }

    /// Has it do one round of its work.
    pub fn ask(&mut self) -> String {
        self.process.stdin.as_mut().expect("a pipe").write_all(b"\n").expect("it is waiting");
        self.answer()
    }
}

impl Drop for Child {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}
