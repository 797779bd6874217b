//! What `import std` finds, whatever the files come from.

use std::io;
use std::path::Path;

use btlang::{FolderLoader, Loader, MemoryLoader, Program};

const USER: &str = "import std\ntree main { every(1s) { wait 1ms } }";

struct Refusing;

impl Loader for Refusing {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::Error::new(io::ErrorKind::PermissionDenied, "not in the pack"))
    }
}

#[test]
fn every_loader_has_the_standard_module() {
    let empty = tempfile::tempdir().unwrap();
    for program in [
        Program::parse(USER),
        Program::builder().loader(Refusing).parse(USER),
        Program::builder().loader(FolderLoader::new(empty.path()).unwrap()).parse(USER),
        Program::builder().loader(MemoryLoader::new().file("ai/a.bt", USER)).load("ai/a.bt"),
    ] {
        assert!(program.unwrap().warnings().is_empty());
    }
}

#[test]
fn a_module_or_file_called_std_comes_first() {
    let files = MemoryLoader::new()
        .file("std.bt", "tree from_file { wait }")
        .file("ai/file.bt", "import std\ntree main { from_file }")
        .file("ai/module.bt", "import std\ntree main { from_module }")
        .file("ai/built_in.bt", USER);
    let programs = Program::builder().loader(files);
    assert!(programs.load("ai/file.bt").is_ok());
    assert!(programs.load("ai/built_in.bt").is_err());
    assert!(programs.module("std", "tree from_module { wait }").load("ai/module.bt").is_ok());
}
