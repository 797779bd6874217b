//! The folder in which one page's examples run.

use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        let folder = TempDir::new().unwrap();
        copy(Path::new("trees"), &folder.path().join("trees"));
        fs::copy("tests/formats/version-1.trace", folder.path().join("guard.trace")).unwrap();
        Scratch(folder)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.0.path().join(name)).unwrap();
    }

    pub fn holds(&self, name: &str, text: &str) -> Result<(), String> {
        let real = fs::read_to_string(self.0.path().join(name)).map_err(|error| error.to_string())?;
        if real == text { Ok(()) } else { Err(format!("`{name}` really holds\n{real}")) }
    }

    /// Checks and tests a program, which must give the diagnostic `code` and no other.
    pub fn program(&self, name: &str, code: Option<&str>) -> Result<(), String> {
        let (mut is_fine, mut said) = self.btc(&["check", "--deny-warnings", name]);
        let text = fs::read_to_string(self.0.path().join(name)).unwrap();
        if is_fine && text.contains("test \"") {
            (is_fine, said) = self.btc(&["test", name]);
        }
        let codes: Vec<&str> = said
            .lines()
            .filter_map(|line| {
                line.strip_prefix("error[").or(line.strip_prefix("warning["))?.split(']').next()
            })
            .collect();
        if codes == code.as_slice() && is_fine == code.is_none() {
            return Ok(());
        }
        Err(format!("expected {}, but btc says\n{said}", code.unwrap_or("no diagnostic")))
    }

    pub fn console(&self, text: &str) -> Result<(), String> {
        let lines: Vec<&str> = text.lines().collect();
        for exchange in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
            let arguments = exchange[0].strip_prefix("$ btc ").and_then(shlex::split);
            let arguments = arguments.ok_or(format!("`{}` is not a `$ btc` command", exchange[0]))?;
            let (_, said) = self.btc(&arguments);
            if !fits(&trimmed(exchange[1..].iter().copied()), &trimmed(said.lines())) {
                return Err(format!("`{}` really prints\n{said}", exchange[0]));
            }
        }
        Ok(())
    }

    /// Whether it succeeded, and both of its streams as a terminal would show them.
    pub fn btc(&self, arguments: &[impl AsRef<std::ffi::OsStr>]) -> (bool, String) {
        let (mut reader, writer) = std::io::pipe().unwrap();
        // A judge may call it too.
        let (btc, others) = (Path::new(env!("CARGO_BIN_EXE_btc")), env::var_os("PATH").unwrap_or_default());
        let folders = btc.parent().map(Path::to_owned).into_iter().chain(env::split_paths(&others));
        let mut child = Command::new(btc)
            .env("PATH", env::join_paths(folders).unwrap())
            .args(arguments)
            .current_dir(&self.0)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let mut said = String::new();
        reader.read_to_string(&mut said).unwrap();
        (child.wait().unwrap().success(), said)
    }
}

/// Without the white space that a reader cannot see.
fn trimmed<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut lines: Vec<&str> = lines.map(str::trim_end).collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

fn fits(shown: &[&str], said: &[&str]) -> bool {
    match shown {
        [] => said.is_empty(),
        ["…", rest @ ..] => (0..=said.len()).any(|skipped| fits(rest, &said[skipped..])),
        [line, rest @ ..] => said.first() == Some(line) && fits(rest, &said[1..]),
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}
