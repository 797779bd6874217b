//! Mistakes that newcomers make, each beside what `btc` says about it.
//!
//! Add a file to `cases/`, and read its snapshot as that newcomer would. `cases/lib/` holds what
//! the cases import.
#![cfg(feature = "cli")]

use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;

/// Every other case holds one mistake, and must get one diagnostic.
const SEVERAL: [(&str, usize); 3] =
    [("markdown_bullets.bt", 2), ("several_declarations.bt", 3), ("table_mistake_in_each_row.bt", 3)];

#[test]
fn each_mistake_gets_one_clear_diagnostic() {
    insta::glob!("cases/*.bt", |path| {
        let name = path.file_name().unwrap().to_str().unwrap();
        let said = complaints(path, if name.starts_with("failing_") { "test" } else { "check" });
        let count =
            said.lines().filter(|line| line.starts_with("error[") || line.starts_with("warning[")).count();
        let mistakes = SEVERAL.iter().find(|(case, _)| *case == name).map_or(1, |&(_, count)| count);
        assert_eq!(count, mistakes, "{name}:\n{said}");
        let source = std::fs::read(path).unwrap();
        insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!("case", format!("{}\n{said}", String::from_utf8_lossy(&source)));
        });
    });
}

fn complaints(path: &Path, command: &str) -> String {
    let mut btc = cargo_bin_cmd!("btc");
    btc.current_dir(path.parent().unwrap()).arg(command).arg(path.file_name().unwrap());
    String::from_utf8(btc.output().unwrap().stderr).unwrap()
}

/// pest's limit holds for a whole process, and nothing else in this one parses.
#[test]
fn a_limit_of_the_parser_is_not_called_a_mistake_of_syntax() {
    pest::set_call_limit(std::num::NonZero::new(10));
    let errors = btlang::Program::parse("tree main { sequence { wait 1s; wait 2s } }").unwrap_err();
    assert_eq!(errors.iter().map(|error| error.code()).collect::<Vec<_>>(), ["limit"], "{errors}");
    assert!(errors.to_string().contains("call limit reached"), "{errors}");
}
