use std::fs;

use btlang::{Diagnostics, FolderLoader, MemoryLoader, Program};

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
