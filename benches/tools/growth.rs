//! What ten times the size costs.

use std::cell::RefCell;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::editor::Editor;
use crate::fastest;
use crate::texts::{
    files_that_import_all, one_long_line, tests_of_a_wide_tree, xml_of_one_tree, xml_of_subtrees,
};

const MOST: f64 = 15.0;

const REQUESTS: [&str; 11] = [
    "codeAction",
    "completion",
    "definition",
    "documentHighlight",
    "documentSymbol",
    "formatting",
    "hover",
    "prepareRename",
    "references",
    "rename",
    "semanticTokens/full",
];

struct Project {
    folder: TempDir,
    size: usize,
    files: Vec<(String, String)>,
}

/// Prints a row for each case, and says whether all are within bounds.
pub fn report() -> bool {
    println!("\n{:<52} {:>9} {:>9}  ratio, at most {MOST}", "growth", "size", "ten times");
    let mut ratios = Vec::new();

    let folders = projects(150, files_that_import_all);
    let passed = |it: &Project| format!("{} passed, 0 failed\n", it.size);
    ratios.push(row("btc check, 150 files that import all.bt", &folders, |it| {
        btc("check", it, " files: no mistakes found\n")
    }));
    ratios.push(row("btc test, the same", &folders, |it| btc("test", it, &passed(it))));
    let editors =
        folders.each_ref().map(|it| (RefCell::new(Editor::open(it.path(), &it.files[..1])), it.size));
    ratios.push(row("rename, in the same", &editors, |(editor, size)| {
        let edit = editor.borrow_mut().ask("rename", "rest");
        assert_eq!(edit.matches("file://").count(), size + 1);
    }));
    if let [Some(small), Some(large)] = editors.map(|(editor, _)| editor.borrow().peak_memory()) {
        let [shown_small, shown_large] = [small, large].map(|it| format!("{:.0}MiB", it / 1024.0));
        println!("{:<52} {shown_small:>9} {shown_large:>9}  {:.1}", "  the server's memory", large / small);
        ratios.push(large / small);
    }
    let editors = folders.each_ref().map(|it| RefCell::new(Editor::open(it.path(), &it.files)));
    ratios.push(row("a keystroke, with all of them open", &editors, |it| {
        assert_eq!(it.borrow_mut().press(""), 0)
    }));

    let wide = projects(100, |size| vec![("wide.bt".into(), tests_of_a_wide_tree(size))]);
    ratios
        .push(row("btc test, 100 tests of a tree of 100 branches", &wide, |it| btc("test", it, &passed(it))));

    let lines = projects(5000, |size| vec![("line.bt".into(), one_long_line(size))]);
    let warned = ": 0 errors, 100 warnings\n";
    ratios.push(row("btc check, one line of 5,000 trees", &lines, |it| btc("check", it, warned)));
    let editors = lines.each_ref().map(|it| RefCell::new(Editor::open(it.path(), &it.files)));
    ratios.push(row("  its diagnostics", &editors, |it| assert_eq!(it.borrow_mut().press(""), 100)));
    for method in REQUESTS {
        ratios.push(row(&format!("  {method}"), &editors, |it| _ = it.borrow_mut().ask(method, "step")));
    }
    for (name, text) in [
        ("btc import, one tree of 1,000 nodes", xml_of_one_tree as fn(_) -> _),
        ("  1,000 nodes in 100 subtrees", xml_of_subtrees),
    ] {
        ratios.push(row(name, &projects(1000, |size| vec![("robot.xml".into(), text(size))]), import));
    }
    ratios.iter().all(|&ratio| ratio <= MOST)
}

impl Project {
    fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Of this size, and of ten times that.
fn projects(size: usize, files: impl Fn(usize) -> Vec<(String, String)>) -> [Project; 2] {
    [size, 10 * size].map(|size| {
        let project =
            Project { folder: tempfile::tempdir().expect("a scratch folder"), size, files: files(size) };
        for (name, text) in &project.files {
            std::fs::write(project.path().join(name), text).expect("a scratch file");
        }
        project
    })
}

fn row<T>(name: &str, [small, large]: &[T; 2], job: impl Fn(&T)) -> f64 {
    // Ten times, or only the short job would catch a shared machine's quiet moments.
    let [ten_small, large] = fastest([&|| (0..10).for_each(|_| job(small)), &|| job(large)]);
    let (small, ratio) = (ten_small / 10, 10.0 * large.div_duration_f64(ten_small));
    println!("{name:<52} {small:>9.1?} {large:>9.1?}  {ratio:.1}");
    ratio
}

fn import(project: &Project) {
    let arguments = ["import", "robot.xml", "-o", "robot.bt"];
    let output = Command::new(env!("CARGO_BIN_EXE_btc"))
        .args(arguments)
        .current_dir(project.path())
        .output()
        .expect("btc runs");
    assert!(output.stdout.starts_with(b"wrote robot.bt and robot_leaves.bt"), "{output:?}");
    for name in ["robot.bt", "robot_leaves.bt"] {
        std::fs::remove_file(project.path().join(name)).expect("it was written");
    }
}

fn btc(command: &str, project: &Project, ending: &str) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_btc")).arg(command).arg(project.path()).output().expect("btc runs");
    assert!(output.stdout.ends_with(ending.as_bytes()), "{output:?}");
}
