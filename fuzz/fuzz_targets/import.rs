//! What the targets of `btc import` share. Put some files of the format into its corpus, and from the root:
//!
//! ```sh
//! cargo fuzz run -s none --features import import_fis fuzz/corpus/import_fis -- -timeout=10
//! ```

use std::hint::black_box;
use std::path::Path;

use btlang::__private::Request;
use btlang::{Diagnostics, MemoryLoader, Program, Severity};

/// Any bytes give either an error or a program that has none.
pub fn import(name: &str, bytes: &[u8]) -> Diagnostics {
    let (file, output, loader) = (Path::new(name), Path::new("out.bt"), &MemoryLoader::new());
    let request = Request { file, output, entry: None, named: &[], found: &[], loader };
    let imported = btlang::__private::import(&request, bytes).expect("the format is known");
    black_box(imported.diagnostics.to_string());
    let has_errors = imported.diagnostics.iter().any(|it| it.severity() == Severity::Error);
    assert_eq!(has_errors, imported.text.is_none());
    if let Some(text) = imported.text {
        let mut files = MemoryLoader::new().file(output, text);
        if let Some(leaves) = imported.leaves {
            files = files.file(leaves.path, leaves.text);
        }
        Program::builder().loader(files).load(output).expect("the result has no error");
    }
    imported.diagnostics
}
