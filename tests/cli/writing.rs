//! What `fmt`, `-o` and `--replay` keep, and refuse to write over.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::process::{Command, Stdio};

use crate::Folder;

const UNTIDY: &str = "tree  main{wait}";
const TIDY: &str = "tree main { wait }\n";

/// Each command that has an output, and how that begins.
const WRITERS: [(&str, &str); 3] = [
    ("show a.bt --as svg -o", "<svg"),
    ("view a.trace -o", "<!doctype"),
    ("run a.bt --scenario short.toml --replay", "<!doctype"),
];

fn with_inputs() -> Folder {
    let folder = Folder::with(&[
        ("a.bt", "import \"lib.bt\"\ntree main { wait }"),
        ("lib.bt", "// imported"),
        ("other.bt", "// not imported"),
        ("short.toml", "max_updates = 2"),
    ]);
    fs::write(folder.path("a.trace"), include_bytes!("../formats/version-1.trace")).unwrap();
    folder
}

fn writing<'a>(command: &'a str, output: &'a str) -> Vec<&'a str> {
    command.split(' ').chain([output]).collect()
}

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
}

fn entries(folder: &Folder) -> usize {
    fs::read_dir(folder.path("")).unwrap().count()
}

#[test]
fn a_read_only_file_is_refused_and_stops_no_other() {
    let folder = Folder::with(&[("a.bt", UNTIDY), ("b.bt", UNTIDY), ("c.bt", TIDY), ("a.svg", "kept")]);
    for name in ["a.bt", "c.bt", "a.svg"] {
        set_mode(&folder, name, 0o444);
    }
    let outcome = folder.btc(&["fmt"]);
    assert_eq!((outcome.status, &*outcome.out), (2, "formatted b.bt\n3 files: 1 changed\n"));
    assert!(outcome.err.starts_with("error: cannot write `a.bt`: it is read-only\n"), "{outcome:?}");
    assert_eq!(folder.btc(&["show", "b.bt", "-o", "a.svg"]).status, 2);
    assert_eq!(["a.bt", "b.bt", "a.svg"].map(|name| folder.read(name)), [UNTIDY, TIDY, "kept"]);
}

#[test]
fn fmt_keeps_owner_permissions_and_links() {
    let folder = Folder::with(&[("alone.bt", UNTIDY), ("shared.bt", UNTIDY), ("lib/far.bt", UNTIDY)]);
    fs::hard_link(folder.path("shared.bt"), folder.path("twin")).unwrap();
    folder.link("link.bt", "lib/far.bt");
    let names = ["alone.bt", "shared.bt", "link.bt"];
    for name in names {
        // Only root can give a file away.
        _ = std::os::unix::fs::chown(folder.path(name), Some(1234), Some(5678));
        set_mode(&folder, name, 0o640);
    }
    let rights = || {
        names.map(|name| fs::metadata(folder.path(name)).map(|it| (it.uid(), it.gid(), it.mode())).unwrap())
    };
    let before = rights();
    assert_eq!(folder.btc(&[&["fmt"], &names[..]].concat()).status, 0);
    assert_eq!(rights(), before);
    assert_eq!(["alone.bt", "twin", "lib/far.bt"].map(|name| folder.read(name)), [TIDY; 3]);
    assert!(folder.path("link.bt").is_symlink() && entries(&folder) == 5);
}

#[cfg(target_os = "linux")]
#[test]
fn fmt_keeps_extended_attributes() {
    let folder = Folder::with(&[("a.bt", UNTIDY)]);
    let path = folder.path("a.bt");
    // Not every file system has them.
    _ = rustix::fs::setxattr(&path, "user.note", b"kept", rustix::fs::XattrFlags::empty());
    let note = || rustix::fs::getxattr(&path, "user.note", &mut [0; 8][..]);
    let before = note();
    folder.btc(&["fmt"]);
    assert_eq!((note(), &*folder.read("a.bt")), (before, TIDY));
}

#[test]
fn fmt_needs_no_right_to_the_folder() {
    let folder = Folder::with(&[("lib/a.bt", UNTIDY)]);
    set_mode(&folder, "lib", 0o555);
    let outcome = folder.btc(&["fmt"]);
    set_mode(&folder, "lib", 0o755);
    assert_eq!((outcome.status, &*folder.read("lib/a.bt")), (0, TIDY));
}

#[test]
fn running_out_of_room_loses_nothing() {
    // Under a block as it is, and over two once it is indented.
    let text = format!("tree main {{\n{}{}{}}}", "race {\n".repeat(9), "wait\n".repeat(70), "}\n".repeat(9));
    let folder = Folder::with(&[("alone.bt", &text), ("shared.bt", &text)]);
    fs::hard_link(folder.path("shared.bt"), folder.path("twin")).unwrap();
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 1 && exec \"$0\" fmt", env!("CARGO_BIN_EXE_btc")]);
    let output = limited.current_dir(folder.path("")).output().unwrap();
    let err = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && err.contains("2 files could not"), "{err}");
    assert_eq!(["alone.bt", "shared.bt", "twin"].map(|name| folder.read(name)), [&*text; 3]);
    assert_eq!(entries(&folder), 3);
}

#[test]
fn a_signal_leaves_each_file_whole_and_no_other() {
    for signal in ["INT", "TERM", "HUP"].repeat(3) {
        let folder = Folder::with(&[]);
        let names: Vec<String> = (0..300).map(|number| format!("{number}.bt")).collect();
        names.iter().for_each(|name| folder.write(name, UNTIDY));
        for name in names.iter().step_by(2) {
            fs::hard_link(folder.path(name), folder.path(&format!("{name}.twin"))).unwrap();
        }
        let mut child = folder.command(&["fmt"]).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).status().unwrap();
        child.wait().unwrap();
        assert!(names.iter().all(|name| [UNTIDY, TIDY].contains(&&*folder.read(name))));
        assert_eq!(entries(&folder), 450, "{signal}");
    }
}

#[test]
fn no_link_lets_an_output_overwrite_an_input_or_a_program() {
    let [show, view, run] = WRITERS.map(|(command, _)| command);
    let cases = [(show, "a.bt"), (show, "lib.bt"), (view, "a.trace"), (run, "lib.bt"), (run, "short.toml")];
    for (command, victim) in cases.into_iter().chain([show, view, run].map(|it| (it, "other.bt"))) {
        let folder = with_inputs();
        let before = fs::read(folder.path(victim)).unwrap();
        folder.link("between", victim);
        folder.link("soft.html", "between");
        let refused = folder.btc(&writing(command, "soft.html"));
        assert!(refused.status == 2 && refused.err.contains(victim), "{command}: {refused:?}");
        fs::hard_link(folder.path(victim), folder.path("hard.html")).unwrap();
        let status = folder.btc(&writing(command, "hard.html")).status;
        assert_eq!(status, if victim == "other.bt" { 0 } else { 2 }, "{command} {victim}");
        assert!(fs::read(folder.path(victim)).unwrap() == before, "{command} {victim}");
    }
}

#[test]
fn an_output_is_written_through_a_harmless_link() {
    let folder = with_inputs();
    folder.link("latest.svg", "first.svg");
    assert_eq!(folder.btc(&["show", "a.bt", "-o", "latest.svg"]).status, 0);
    assert!(folder.path("latest.svg").is_symlink() && folder.read("first.svg").starts_with("<svg"));
}

#[test]
fn standard_output_gets_the_data_alone_and_is_appended_to() {
    let folder = with_inputs();
    for (command, start) in WRITERS {
        folder.btc(&writing(command, "plain.html"));
        let data = folder.read("plain.html");
        assert!(data.starts_with(start));
        for name in ["-", "/dev/stdout", "/dev/fd/1"] {
            assert!(folder.btc(&writing(command, name)).out == data, "{command} {name}");
            folder.write("log", "before\n");
            let log = File::options().append(true).open(folder.path("log")).unwrap();
            assert!(folder.command(&writing(command, name)).stdout(log).output().unwrap().status.success());
            assert!(folder.read("log") == format!("before\n{data}"), "{command} {name}");
        }
    }
    assert!(!folder.path("-").exists());
    let replay = folder.btc(&[&writing(WRITERS[2].0, "-")[..], &["--format", "json"]].concat());
    assert!(replay.err.starts_with("{\"battles\":1,") && replay.out.ends_with("</html>\n"));
}

#[test]
fn a_device_and_a_named_pipe_are_written_to() {
    let folder = with_inputs();
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    for (command, start) in WRITERS {
        let path = folder.path("pipe");
        let reader = std::thread::spawn(|| fs::read_to_string(path).unwrap());
        assert_eq!(folder.btc(&writing(command, "pipe")).status, 0, "{command}");
        assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
        assert!(reader.join().unwrap().starts_with(start));
        // Only now that the pipe has outlived the command is a real device risked.
        let outcome = folder.btc(&writing(command, "/dev/null"));
        assert!(outcome.status == 0 && !outcome.out.contains(start), "{outcome:?}");
    }
}
