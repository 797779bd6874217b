//! Which files a folder stands for.

use std::fs;

use crate::Folder;

/// A folder of these files, in which each `.bt` file has one mistake.
fn with_mistakes(names: &str, others: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(others);
    names.split(' ').for_each(|name| folder.write(name, "tree main { oops }"));
    folder
}

/// The files that `btc check` reports, and its remarks.
fn checked(mut command: std::process::Command) -> (String, String) {
    let output = command.args(["--format", "json"]).output().unwrap();
    let file = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["file"].take();
    let out = String::from_utf8(output.stdout).unwrap();
    let files: Vec<String> =
        out.lines().map(|line| file(line).as_str().unwrap().replace('\\', "/")).collect();
    (files.join(" "), String::from_utf8(output.stderr).unwrap().replace('\\', "/"))
}

fn found(folder: &Folder, path: &str) -> String {
    checked(folder.command(&["check", path])).0
}

#[test]
fn only_the_repositorys_own_rules_count() {
    let folder = with_mistakes(
        "game/above.bt game/dot.bt game/global.bt game/local.bt game/build/a.bt game/ai/a.out.bt game/ai/b.out.bt",
        &[
            (".gitignore", "above.bt"),
            ("home/git/ignore", "global.bt"),
            ("game/.ignore", "dot.bt"),
            ("game/.gitignore", "/build/\n*.out.bt"),
            ("game/ai/.gitignore", "!b.out.bt"),
        ],
    );
    folder.git("init game");
    folder.write("game/.git/info/exclude", "local.bt");
    let mut command = folder.command(&["check", "game"]);
    command.env("XDG_CONFIG_HOME", folder.path("home"));
    let (files, remarks) = checked(command);
    assert_eq!(files, "game/above.bt game/ai/b.out.bt game/dot.bt game/global.bt game/local.bt");
    assert_eq!(
        remarks,
        "note: left out 2 `.bt` files as hidden or ignored, and untracked: `game/ai/a.out.bt`, …\n"
    );
    assert_eq!(found(&folder, "game/ai"), "game/ai/b.out.bt");
}

#[test]
fn a_tracked_file_is_never_left_out() {
    let folder = with_mistakes(
        ".ci/kept.bt .ci/out.bt build/deep/kept.bt build/out.bt é.gen.bt out.gen.bt",
        &[(".gitignore", "build\n*.gen.bt")],
    );
    folder.git("init");
    folder.git("add -f .ci/kept.bt build/deep/kept.bt é.gen.bt");
    assert_eq!(found(&folder, "."), ".ci/kept.bt build/deep/kept.bt é.gen.bt");
    assert!(folder.btc(&["test"]).err.contains("the tests of 3 files"));
    assert_eq!(folder.btc(&["fmt"]).out.lines().last(), Some("3 files: 3 changed"));
}

#[test]
fn what_is_named_is_searched_though_it_is_ignored() {
    let folder = with_mistakes("build/a.bt build/deep/b.bt", &[(".gitignore", "*")]);
    folder.git("init");
    assert_eq!(found(&folder, "build"), "build/a.bt build/deep/b.bt");
    assert_eq!(found(&folder, "build/a.bt"), "build/a.bt");
    let all = folder.btc(&["check"]);
    assert!(all.status == 2 && all.err.contains("a file that you name"), "{all:?}");
}

#[test]
fn with_no_repository_only_rules_in_the_searched_folder_count() {
    let folder = with_mistakes("game/a.bt game/b.bt", &[(".gitignore", "a.bt"), ("game/.gitignore", "b.bt")]);
    let (files, remarks) = checked(folder.command(&["check", "game"]));
    assert!(files == "game/a.bt" && remarks.contains("`game/b.bt`"), "{files} {remarks}");
}

#[test]
fn a_worktree_and_a_submodule_go_by_their_own_rules() {
    let folder = with_mistakes(
        "lib/a.gen.bt lib/kept.bt game/kept.gen.bt",
        &[("lib/.gitignore", "kept.bt\nout.bt"), ("game/.gitignore", "*.gen.bt\nvendor")],
    );
    for repository in ["lib", "game"] {
        for step in ["init", "add -f .", "commit -m first"] {
            folder.git(&format!("-C {repository} {step}"));
        }
    }
    folder.git("-C game worktree add ../second");
    folder.git("-C game -c protocol.file.allow=always submodule add -f ../lib vendor/lib");
    folder.write("second/out.gen.bt", "tree main { oops }");
    folder.write("game/vendor/lib/out.bt", "tree main { oops }");
    assert_eq!(found(&folder, "second"), "second/kept.gen.bt");
    assert_eq!(found(&folder, "game"), "game/kept.gen.bt game/vendor/lib/a.gen.bt game/vendor/lib/kept.bt");
}

#[cfg(unix)]
#[test]
fn without_git_nothing_is_left_out() {
    let folder = with_mistakes("a.bt b.bt", &[(".gitignore", "*.bt")]);
    folder.git("init");
    folder.git("add -f a.bt");
    let mut command = folder.command(&["check"]);
    command.env("PATH", folder.path("nowhere"));
    let (files, remarks) = checked(command);
    assert!(files == "a.bt b.bt" && remarks.contains("cannot run `git`"), "{files} {remarks}");

    // But `fmt` writes to nothing that may not be the project's.
    folder.write("b.bt", "tree main {oops}");
    folder.write("c.bt", "tree main {oops}");
    folder.write(".gitignore", "b.bt");
    assert!(folder.command(&["fmt"]).env("PATH", "").output().unwrap().status.success());
    assert_eq!([folder.read("b.bt"), folder.read("c.bt")], ["tree main {oops}", "tree main { oops }\n"]);
}

#[test]
fn a_repositorys_settings_run_nothing() {
    let folder = with_mistakes("a.bt b.bt", &[(".gitignore", "*.bt")]);
    folder.git("init");
    folder.git("add -f a.bt");
    let settings = folder.read(".git/config") + "[core]\nfsmonitor = echo > ran\n";
    folder.write(".git/config", &settings);
    assert_eq!(found(&folder, "."), "a.bt");
    assert!(!fs::exists(folder.path("ran")).unwrap());
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_each_file_is_taken_once() {
    let folder = with_mistakes(
        "game/own/a.bt game/build/b.bt shared/c.bt single.bt cache/d.bt",
        &[("game/.gitignore", "build\nignored")],
    );
    for (link, target) in [
        ("game/again", "own"),
        ("game/again.bt", "own/a.bt"),
        ("game/built", "build"),
        ("game/shared", "../shared"),
        ("game/shared_too", "../shared"),
        ("game/one.bt", "../single.bt"),
        ("game/ignored", "../cache"),
        ("game/own/loop", ".."),
        ("shared/back", "../game"),
        ("game/up", ".."),
        ("game/itself", "itself"),
        ("game/gone.bt", "nowhere.bt"),
    ] {
        folder.link(link, target);
    }
    let (files, remarks) = checked(folder.command(&["check", "game"]));
    assert_eq!(files, "game/built/b.bt game/own/a.bt game/shared/c.bt game/gone.bt game/one.bt");
    insta::assert_snapshot!(remarks, @r"
    note: the link `game/itself` leads nowhere
    note: the link `game/up` is not followed: it leads above the search
    note: left out 1 `.bt` file as hidden or ignored, and untracked: `game/ignored/d.bt`
    ");
}

#[cfg(unix)]
#[test]
fn a_link_to_another_kind_of_file_is_neither_shown_nor_formatted() {
    let folder = Folder::with(&[("private.cfg", "const  password=1234 + true")]);
    folder.link("a.bt", "private.cfg");
    for (command, status) in [("check", 1), ("test", 1), ("fmt", 2)] {
        let outcome = folder.btc(&[command]);
        assert!(outcome.status == status && outcome.err.contains("not a `.bt` file"), "{outcome:?}");
        assert!(!outcome.err.contains("password"), "{outcome:?}");
    }
    assert_eq!(folder.read("private.cfg"), "const  password=1234 + true");
}

#[cfg(unix)]
#[test]
fn watching_sees_a_new_file_in_a_linked_folder() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let folder = Folder::with(&[("shared/a.bt", ""), ("game/b.bt", "")]);
    folder.link("game/shared", "../shared");
    let mut command = folder.command(&["check", "--watch", "game"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut rounds = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = rounds.next();
    folder.write("shared/new.bt", "");
    let second = rounds.next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(first.unwrap(), "checked 2 files: no mistakes found");
    assert_eq!(second.unwrap(), "checked 3 files: no mistakes found");
}
