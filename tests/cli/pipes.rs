//! A reader that has left changes nothing, and any other failure to write is one.

use std::io::{PipeWriter, Write};
use std::process::Stdio;

use crate::Folder;

const FILES: [(&str, &str); 5] = [
    ("check/a.bt", "action eat\ntree main { wait; eat }"),
    ("check/b.bt", "tree main { oops }"),
    ("test/a.bt", "tree t { wait; fail }\ntest \"a\" { expect true }"),
    ("test/b.bt", "test \"b\" { expect false }"),
    ("soldier.bt", "import battle\ntree main { wait; defend }"),
];

fn closed_pipe() -> PipeWriter {
    let mut writer = std::io::pipe().unwrap().1;
    // A process that another test is starting may hold the other end for a moment.
    while writer.write_all(b" ").is_ok() {}
    writer
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let folder = Folder::with(&FILES);
    folder.write("short.toml", "max_updates = 2");
    for (command, status) in [
        ("check check", 1),
        ("check check --format json", 1),
        ("check check/a.bt --format json", 0),
        ("check missing.bt", 2),
        ("test test --coverage", 1),
        ("test test/a.bt", 0),
        ("test check/a.bt", 1),
        ("fmt --check", 1),
        ("run soldier.bt --vs check/b.bt --format json", 1),
        ("run soldier.bt --scenario short.toml --replay -", 0),
        ("show soldier.bt", 0),
        ("eval soldier.bt oops", 1),
        ("completions bash", 0),
        ("--help", 0),
        ("--frobnicate", 2),
    ] {
        let arguments: Vec<&str> = command.split(' ').collect();
        let open = folder.btc(&arguments);
        let no_out = folder.command(&arguments).stdout(closed_pipe()).output().unwrap();
        let no_err = folder.command(&arguments).stderr(closed_pipe()).output().unwrap();
        let statuses = [Some(open.status), no_out.status.code(), no_err.status.code()];
        assert_eq!(statuses, [Some(status); 3], "{command}");
        assert_eq!((no_err.stdout, no_out.stderr), (open.out.into(), open.err.into()), "{command}");
    }
}

#[test]
fn fmt_formats_every_file_with_nobody_reading() {
    let untidy = "tree  main{wait}";
    let folder = Folder::with(&[("a.bt", "tree {"), ("b.bt", untidy), ("c.bt", untidy)]);
    let status = folder.command(&["fmt"]).stdout(closed_pipe()).stderr(closed_pipe()).status().unwrap();
    assert_eq!(status.code(), Some(1));
    assert_eq!([folder.read("b.bt"), folder.read("c.bt")], ["tree main { wait }\n"; 2]);
}

#[test]
fn watching_ends_once_nobody_reads() {
    let folder = Folder::with(&FILES);
    for (path, status) in [("check", Some(1)), ("test", Some(0))] {
        let watch = || folder.command(&["check", "--watch", path]);
        assert_eq!(watch().stdout(closed_pipe()).output().unwrap().status.code(), status);
        assert_eq!(watch().stderr(closed_pipe()).output().unwrap().status.code(), status);
    }
}

#[test]
fn a_server_that_is_cut_off_has_not_been_shut_down() {
    let folder = Folder::with(&[]);
    let mut server = folder.command(&["lsp"]).stdin(Stdio::piped()).stdout(closed_pipe()).spawn().unwrap();
    let body = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}"#;
    let message = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    server.stdin.take().unwrap().write_all(message.as_bytes()).unwrap();
    assert_eq!(server.wait().unwrap().code(), Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    let folder = Folder::with(&FILES);
    for command in ["check soldier.bt", "test test/a.bt", "show soldier.bt", "completions bash", "--help"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = folder.command(&command.split(' ').collect::<Vec<_>>()).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{command}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"), "{command}");
    }
}
