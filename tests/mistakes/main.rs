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

#[test]
fn each_offered_fix_mends_its_mistake() {
    let (mut fixed, mut unmended) = (0, Vec::new());
    let diagnose = |text: &str| {
        btlang::Program::parse(text).map_or_else(|errors| errors, |program| program.warnings().clone())
    };
    for case in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mistakes/cases")).unwrap() {
        let Ok(text) = std::fs::read_to_string(case.unwrap().path()) else { continue };
        for (diagnostic, fix) in
            diagnose(&text).iter().filter_map(|diagnostic| Some((diagnostic, diagnostic.fix()?)))
        {
            let start = fix.location.start();
            let earlier_lines: usize = text.split_inclusive('\n').take(start.line - 1).map(str::len).sum();
            let offset = earlier_lines
                + text[earlier_lines..].chars().take(start.column - 1).map(char::len_utf8).sum::<usize>();
            let edited =
                [&text[..offset], fix.replacement, &text[offset + fix.location.text().len()..]].concat();
            let place = |diagnostic: &btlang::Diagnostic| (diagnostic.code(), diagnostic.location().start());
            if diagnose(&edited).iter().any(|left| place(left) == place(diagnostic)) {
                unmended.push(format!("{diagnostic}\n{edited}"));
            }
            fixed += 1;
        }
    }
    assert!(
        fixed > 30 && unmended.is_empty(),
        "of {fixed} fixes, these do not help:\n{}",
        unmended.join("\n")
    );
}
