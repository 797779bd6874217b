//! Importing what is not a file is an error, and never a hang.

use std::fs;

use btlang::Program;

use crate::assert_one_error;

fn assert_refused(folder: &tempfile::TempDir, import: &str) {
    let main = folder.path().join("main.bt");
    fs::write(&main, format!("import {import}\n")).unwrap();
    let result = Program::load(main);
    assert!(format!("{result:?}").contains("not a file"), "{result:?}");
    assert_one_error(result, "import");
}

#[test]
fn a_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("lib.bt")).unwrap();
    assert_refused(&folder, "\"lib.bt\"");
    assert_refused(&folder, "lib");
}

#[cfg(unix)]
#[test]
fn a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        std::process::Command::new("mkfifo").arg(folder.path().join("lib.bt")).status().unwrap().success()
    );
    assert_refused(&folder, "\"lib.bt\"");
    assert_refused(&folder, "lib");
}

#[cfg(unix)]
#[test]
fn a_device() {
    assert_refused(&tempfile::tempdir().unwrap(), "\"/dev/zero\"");
}
