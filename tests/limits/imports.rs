//! Importing what is not a file is an error, and never a hang.

use std::fs;

use btlang::Program;

use crate::assert_one_error;

fn assert_refused(folder: &tempfile::TempDir, import: &str) {
    assert_refused_as(folder, import, "not a file");
}

fn assert_refused_as(folder: &tempfile::TempDir, import: &str, reason: &str) {
    let main = folder.path().join("main.bt");
    fs::write(&main, format!("import {import}\n")).unwrap();
    let result = Program::load(main);
    assert!(format!("{result:?}").contains(reason), "{result:?}");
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
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("/dev/zero", folder.path().join("lib.bt")).unwrap();
    for import in ["\"/dev/zero\"", "\"lib.bt\"", "lib"] {
        assert_refused_as(&folder, import, "`.bt` file");
    }
}
