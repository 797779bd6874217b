use std::path::{Path, PathBuf};
use std::{fs, io};

use btlang::{Diagnostics, FolderLoader, Loader, MemoryLoader, Program};

const TEXT: &str = "// café\naction eat\ntree main {\n  eat\n}\ntest \"it eats\" {\n  run main\n  tick -> success [eat]\n}\n";

fn load(bytes: impl Into<Vec<u8>>) -> Result<Program, Diagnostics> {
    Program::builder().loader(MemoryLoader::new().file("a.bt", bytes)).load("a.bt")
}

fn codes(result: Result<Program, Diagnostics>) -> Vec<&'static str> {
    result.unwrap_err().iter().map(|error| error.code()).collect()
}

/// Each way in which editors and clipboards leave a text.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let utf16 = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    vec![
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        utf16().flat_map(u16::to_le_bytes).collect(),
        utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace("  ", "\u{a0}\u{2003}").into(),
        text.trim_end().into(),
    ]
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for bytes in saved_forms(TEXT) {
        assert_eq!(load(bytes).unwrap().run_tests().unwrap(), 1);
    }
}

#[test]
fn a_mistake_is_at_the_same_place_however_the_file_was_saved() {
    for bytes in saved_forms(&TEXT.replace("  eat\n", "  /* é */ eet\n")) {
        let errors = load(bytes).unwrap_err();
        let places: Vec<_> = errors
            .iter()
            .map(|error| {
                (error.location().to_string(), error.location().end().column, error.location().text())
            })
            .collect();
        assert_eq!(places, [("a.bt:4:11".into(), 14, "eet")]);
    }
}

#[test]
fn other_bytes_are_an_encoding_error() {
    let latin1: Vec<u8> = TEXT.chars().map(|character| character as u8).collect();
    let unmarked_utf16: Vec<u8> = "action eat".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [latin1, unmarked_utf16, b"\x89PNG\r\n\x1a\n\0".to_vec(), b"\xff\xfea".to_vec()] {
        assert_eq!(codes(load(bytes)), ["encoding"]);
    }
}

#[test]
fn a_module_is_the_hosts_or_the_nearest_file_above() {
    let files = MemoryLoader::new()
        .file("game.bt", "const depth = 0")
        .file("ai/game.bt", "const depth = 1")
        .file("ai/foes/wolf.bt", "import game\ntest \"\" { expect depth == 1 }");
    let program = Program::builder().loader(&files).load("ai/foes/wolf.bt").unwrap();
    assert_eq!(program.run_tests().unwrap(), 1);
    assert_eq!(program.files().collect::<Vec<_>>(), ["ai/foes/wolf.bt", "ai/game.bt"]);
    let served =
        Program::builder().module("game", "const depth = 2").loader(&files).load("ai/foes/wolf.bt").unwrap();
    assert_eq!(served.run_tests().unwrap_err().iter().next().unwrap().code(), "test-failed");
}

#[test]
fn a_folder_loader_stays_in_its_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let (mods, secret) = (scratch.path().join("mods"), scratch.path().join("secret.bt"));
    fs::create_dir_all(mods.join("lib")).unwrap();
    fs::write(&secret, "const key = 1").unwrap();
    fs::write(mods.join("lib/fine.bt"), "const key = 2").unwrap();
    let absolute = format!("{:?}", secret.to_str().unwrap());
    let mut escapes = vec!["\"../secret.bt\"", "\"lib/../../secret.bt\"", &absolute, "secret"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, mods.join("link.bt")).unwrap();
        std::os::unix::fs::symlink(scratch.path(), mods.join("up")).unwrap();
        escapes.extend(["\"link.bt\"", "link", "\"up/secret.bt\""]);
    }
    let import = |target: &str| {
        fs::write(mods.join("main.bt"), format!("import {target}\nconst copy = key")).unwrap();
        Program::builder().loader(FolderLoader::new(&mods).unwrap()).load("main.bt")
    };
    assert!(import("\"lib/../lib/fine.bt\"").is_ok());
    for escape in escapes {
        assert_eq!(codes(import(escape)), ["import"], "{escape}");
    }
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// A host's own way to the disk.
struct Disk;

impl Loader for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }
}

#[test]
fn only_bt_files_are_imported_and_nothing_is_told_of_others() {
    let folder = folder_with(&[("LIB.BT", "")]);
    let (main, private) = (folder.path().join("main.bt"), folder.path().join("private.cfg"));
    let mut targets = vec!["\"private.cfg\"", "\"private.cfg/a.bt\""];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("private.cfg", folder.path().join("link.bt")).unwrap();
        targets.extend(["\"link.bt\"", "link"]);
    }
    for target in targets {
        fs::write(&main, format!("import \"LIB.BT\"\nimport {target}")).unwrap();
        let confined = Program::builder().loader(FolderLoader::new(folder.path()).unwrap());
        let errors =
            || [Program::load(&main), confined.load("main.bt")].map(|it| it.unwrap_err().to_string());
        let while_missing = errors();
        fs::write(&private, "password = 1").unwrap();
        assert_eq!(errors(), while_missing);
        assert_eq!(codes(Program::load(&main)), ["import"]);
        assert_eq!(codes(Program::builder().loader(Disk).load(&main)), ["import"]);
        fs::remove_file(&private).unwrap();
    }
}

#[test]
fn a_module_is_not_sought_above_the_repository() {
    let folder = folder_with(&[
        ("game.bt", ""),
        ("plain/ai/a.bt", "import game"),
        ("clone/.git/HEAD", ""),
        ("clone/own.bt", ""),
        ("clone/ai/a.bt", "import own"),
        ("clone/ai/b.bt", "import game"),
        ("clone/worktree/.git", "gitdir: elsewhere"),
        ("clone/worktree/a.bt", "import own"),
    ]);
    let cases = ["plain/ai/a.bt", "clone/ai/a.bt", "clone/ai/b.bt", "clone/worktree/a.bt"];
    for programs in [Program::builder(), Program::builder().loader(&Disk)] {
        assert_eq!(
            cases.map(|name| programs.load(folder.path().join(name)).is_ok()),
            [true, true, false, false]
        );
    }
}

#[cfg(unix)]
#[test]
fn with_no_repository_a_module_is_not_sought_where_anyone_can_put_one() {
    let folder = folder_with(&[("game.bt", ""), ("a.bt", "import game"), ("mine/a.bt", "import game")]);
    fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o1777)).unwrap();
    assert!(Program::load(folder.path().join("a.bt")).is_ok());
    assert_eq!(codes(Program::load(folder.path().join("mine/a.bt"))), ["import"]);
}

#[test]
fn a_loader_can_end_the_search_for_a_module() {
    struct Mods(MemoryLoader);

    impl Loader for Mods {
        fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
            self.0.read(path)
        }

        fn searches_above(&self, folder: &Path) -> bool {
            folder != "mod"
        }
    }

    let files = MemoryLoader::new().file("game.bt", "").file("mod/a.bt", "import game");
    assert_eq!(codes(Program::builder().loader(Box::new(Mods(files))).load("mod/a.bt")), ["import"]);
}

#[cfg(unix)]
fn trace_of(path: &Path) -> String {
    let behavior = btlang::Host::<()>::new().link(&Program::load(path).unwrap(), "main").unwrap();
    let mut recorder = btlang::trace::Recorder::new(Vec::new());
    behavior.tick_observed(&mut behavior.spawn(0), &mut (), Default::default(), &mut recorder);
    String::from_utf8_lossy(&recorder.finish().unwrap()).into_owned()
}

#[cfg(unix)]
#[test]
fn a_trace_is_the_same_wherever_the_project_is() {
    let library = folder_with(&[("one/util.bt", "import \"../two/util.bt\""), ("two/util.bt", "")]);
    let traces = ["here", "or/there"].map(|place| {
        let main = format!(
            "import \"../lib/up.bt\"; import \"linked/a.bt\"; import \"own.bt\"; import game; import {:?}
            tree main {{ wait }}",
            library.path().join("one/util.bt")
        );
        let folder = folder_with(&[
            ("project/ai/main.bt", &main),
            ("project/ai/own.bt", ""),
            ("project/lib/up.bt", ""),
            ("project/game.bt", ""),
            (&format!("{place}/shared/a.bt"), "import \"../own.bt\""),
            (&format!("{place}/own.bt"), ""),
        ]);
        let path = |name: &str| folder.path().join(name);
        std::os::unix::fs::symlink(path(place).join("shared"), path("project/ai/linked")).unwrap();
        trace_of(&path("project/ai/main.bt"))
    });
    assert_eq!(traces[0], traces[1]);
    assert!(!traces[0].contains(library.path().file_name().unwrap().to_str().unwrap()), "{}", traces[0]);
    for name in ["../lib/up.bt", "../game.bt", "linked/a.bt/../../own.bt"] {
        assert!(traces[0].contains(name), "{name}: {}", traces[0]);
    }
    let folders: Vec<&str> =
        traces[0].match_indices(">/util.bt").map(|(at, _)| &traces[0][at - 8..at]).collect();
    assert!(folders.len() == 2 && folders[0] != folders[1], "{folders:?}");
}

#[test]
fn a_loader_runs_on_its_hosts_own_stack() {
    /// Holds the address of a local of the host's.
    struct Near(usize, MemoryLoader);

    impl Near {
        fn check(&self) {
            let local = 0u8;
            let distance = std::hint::black_box(&raw const local).addr().abs_diff(self.0);
            assert!(distance < 256 << 10, "the loader is {distance} bytes from its host");
        }
    }

    impl Loader for Near {
        fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
            self.check();
            self.1.read(path)
        }

        fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
            self.check();
            self.1.canonicalize(path)
        }

        fn searches_above(&self, _: &Path) -> bool {
            self.check();
            true
        }
    }

    let local = 0u8;
    let files =
        MemoryLoader::new().file("ai/a.bt", "import game\ntree main { eat }").file("game.bt", "action eat");
    let programs = Program::builder().loader(Near(std::hint::black_box(&raw const local).addr(), files));
    assert_eq!(programs.load("ai/a.bt").unwrap().files().count(), 2);
    assert_eq!(programs.parse("import game").unwrap().files().count(), 1);
}
