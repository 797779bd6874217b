//! `btc`, as a user runs it.

#![cfg(feature = "cli")]

mod check;
mod eval;
mod fmt;
mod folders;
mod follow;
mod import;
mod live;
mod lsp;
#[path = "../support/page.rs"]
mod packed;
mod page;
mod pipes;
mod rows;
mod search;
mod settings;
mod show;
mod test;
mod tune;
mod writing;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// An empty folder to work in.
struct Folder(tempfile::TempDir);

#[derive(Debug)]
struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    #[cfg(unix)]
    fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    /// Apart from the user's settings, and from the repository of a hook that runs these tests.
    fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| !name.to_string_lossy().starts_with("GIT_")));
        git.env("GIT_CONFIG_GLOBAL", self.path("no settings")).env("GIT_CONFIG_NOSYSTEM", "1");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.org"]).args(arguments.split(' '));
        let output = git.current_dir(self.0.path()).output().unwrap();
        assert!(output.status.success(), "git {arguments}: {output:?}");
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_btc"));
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    fn btc(&self, arguments: &[&str]) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }
}

#[test]
fn every_command_has_help_with_an_example() {
    let folder = Folder::with(&[]);
    let overview = folder.btc(&["--help"]).out;
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|&command| command != "help").collect();
    assert!(commands.contains(&"check"));
    for command in commands {
        let help = folder.btc(&[command, "--help"]).out;
        assert!(
            help.split("Example").nth(1).is_some_and(|example| example.contains(&format!("btc {command}"))),
            "{help}"
        );
    }
}

#[test]
fn a_command_that_cannot_do_what_was_meant_says_what_can() {
    let folder = Folder::with(&[("cat.bt", "action nap\ntree main { nap }")]);
    for (arguments, status, advice) in [
        (&["run", "cat.bt"][..], 1, "write tests and use `btc test`"),
        (&["test", "cat.bt"], 1, "there is no `test` block here"),
        (&["show", "cat.bt", "-o", "cat.png"], 2, "svg"),
        (&["show", "cat.bt", "-o", "cat.TSV"], 2, "no `.tsv` form"),
        (&["show", "cat.bt", "-o", "cat.CSV"], 2, "`main` is a tree"),
        (&["show", "cat.bt", "-o", "cat.html"], 2, "`--as`"),
    ] {
        let outcome = folder.btc(arguments);
        assert!(outcome.status == status && outcome.err.contains(advice), "{outcome:?}");
    }
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 1);
    assert_eq!(folder.btc(&["show", "cat.bt", "--as", "svg", "-o", "cat.html"]).status, 0);
}

#[test]
fn a_tree_for_another_game_gets_one_error() {
    let folder =
        Folder::with(&[("cat.bt", "action nap; action purr; condition fed\ntree main { fed; purr; nap }")]);
    let said = folder.btc(&["run", "cat.bt"]).err;
    assert_eq!(said.matches("error[").count(), 1, "{said}");
    assert!(said.contains("`nap`, `purr` and `fed`") && said.contains("`btc test`"), "{said}");
    assert_eq!(folder.btc(&["run", "cat.bt", "--format", "json"]).out.lines().count(), 3);
}

/// `script`, of util-linux, gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_dumb_terminal_gets_no_escape_sequences() {
    let folder = Folder::with(&[("bad.bt", "tree main { wait 3 }"), ("good.bt", "tree main { wait }")]);
    let shown = |terminal: &str, arguments: &str| {
        let mut script = Command::new("script");
        script.args(["-qc", &format!("\"$BTC\" {arguments}"), "/dev/null"]).current_dir(folder.0.path());
        script
            .env("BTC", env!("CARGO_BIN_EXE_btc"))
            .env("SHELL", "/bin/sh")
            .env("TERM", terminal)
            .env_remove("NO_COLOR");
        String::from_utf8(script.output().unwrap().stdout).unwrap()
    };
    assert!(shown("xterm", "check bad.bt").contains('\x1b'));
    for (arguments, words) in [("check bad.bt", "error[type]"), ("run good.bt --watch", "needs a terminal")] {
        let text = shown("dumb", arguments);
        assert!(text.contains(words) && !text.contains('\x1b'), "{text}");
    }
}
