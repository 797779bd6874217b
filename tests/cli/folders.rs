//! Files that share imports are checked together. Each must get what it gets alone.

#[path = "../support/seeded.rs"]
mod seeded;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::Folder;

/// Gives the diagnostics, as JSON. The files must be in the order of their names.
fn same_as_alone(files: &[(String, String)], asked: &[&str]) -> Vec<String> {
    let folder = Folder::with(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>());
    let (mut alone, mut totals, mut status) = (Vec::new(), [0, 0], 0);
    let counts = |out: &str| {
        let numbers = out.lines().last().unwrap().split(' ').filter_map(|word| word.parse().ok());
        <[usize; 2]>::try_from(numbers.collect::<Vec<_>>()).unwrap()
    };
    for name in asked {
        let checked = folder.btc(&["check", "--format", "json", name]);
        status = status.max(checked.status);
        for line in checked.out.lines() {
            if !alone.iter().any(|earlier| earlier == line) {
                alone.push(line.to_owned());
            }
        }
        let [passed, failed] = counts(&folder.btc(&["test", name]).out);
        totals = [totals[0] + passed, totals[1] + failed];
    }
    let together = folder.btc(&[&["check", "--format", "json"], asked].concat());
    assert_eq!(together.out.lines().collect::<Vec<_>>(), alone, "{files:#?}");
    assert_eq!(together.status, status, "{files:#?}");
    assert_eq!(counts(&folder.btc(&[&["test"], asked].concat()).out), totals, "{files:#?}");
    alone
}

fn codes(files: &[(&str, &str)]) -> Vec<String> {
    let owned: Vec<_> = files.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
    let code = |line: &String| {
        let json: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{} {}", json["file"].as_str().unwrap(), json["code"].as_str().unwrap())
    };
    same_as_alone(&owned, &files.iter().map(|(name, _)| *name).collect::<Vec<_>>()).iter().map(code).collect()
}

/// `#` is the file's own number, and `@` that of a file that it imports, or its own.
const PIECES: [&str; 16] = [
    "action go",
    "action go(far: int = 1)",
    "action go\ntest \"goes\" { run go; tick -> success [go] }",
    "tree main { t@ }",
    "tree main { wait }\ntest \"waits\" { run main; tick -> running }",
    "tree idle#(unused: int) { wait }",
    "const limit = #",
    "test \"the nearest limit\" { expect limit == @ }",
    "test \"calls\" { run t@; tick -> success }",
    "test \"checks nothing\" { run t@ }",
    "test \"has a mistake\" { run nowhere#; tick -> success }",
    "enum Mood { calm, angry }\nvar mood# = calm",
    "var count# = 0",
    "tree loop# { loop@ }",
    "tree caller# { go(2) }",
    "import battle",
];

proptest! {
    #![proptest_config(seeded::config(60))]

    #[test]
    fn any_folder_gets_what_its_files_get_alone(
        parts in vec((vec(0..5usize, 0..3), proptest::sample::subsequence(&PIECES[..], 0..3)), 5),
    ) {
        let mut files = Vec::new();
        for (number, (imports, pieces)) in parts.iter().enumerate() {
            let mut text: String = imports.iter().map(|import| format!("import \"f{import}.bt\"\n")).collect();
            text += &format!("tree t# {{ succeed }}\n{}", pieces.join("\n"));
            let other = imports.first().unwrap_or(&number).to_string();
            files.push((format!("f{number}.bt"), text.replace('#', &number.to_string()).replace('@', &other)));
        }
        same_as_alone(&files, &["f0.bt", "f1.bt", "f2.bt", "f3.bt", "f4.bt"]);
    }
}

/// Each file that has these imports `lib.bt` too.
const VARIATIONS: [&str; 11] = [
    "set sight = #",
    "set sight = 3",
    "set sight = 2 + #\ntest \"its own\" { expect sight == 2 + # }",
    "override tree act { go(#) }",
    "override tree act { go(#) }\ntest \"its own\" { run main; tick [go(#)] }",
    "override let far = sight > #",
    "override tree main { wait }",
    "tree act { go(9) }",
    "const sight = #",
    "test \"as declared\" { run main; tick [go(2)] }",
    "test \"its import's\" { expect twice == 2 * @ or far }",
];

proptest! {
    #![proptest_config(seeded::config(40))]

    #[test]
    fn each_variant_in_a_folder_gets_its_own_sets_and_overrides(
        parts in vec((vec(0..4usize, 0..3), proptest::sample::subsequence(&VARIATIONS[..], 0..3)), 4),
    ) {
        let mut files = Vec::new();
        for (number, (imports, pieces)) in parts.iter().enumerate() {
            let imported: String = imports.iter().map(|import| format!("import f{import}\n")).collect();
            let text = format!("import lib\n{imported}{}", pieces.join("\n"));
            let other = imports.first().unwrap_or(&number).to_string();
            files.push((format!("f{number}.bt"), text.replace('#', &number.to_string()).replace('@', &other)));
        }
        let lib = "setting sight = 2 in 1 .. 4\nconst twice = 2 * sight\nlet far = sight > 2\naction go(far: int)
tree act { if far { wait } else { go(sight) } }\ntree main { act }\ntest \"lib\" { run main; tick [go(2)] }";
        files.push(("lib.bt".into(), lib.into()));
        same_as_alone(&files, &["f0.bt", "f1.bt", "f2.bt", "f3.bt", "lib.bt"]);
    }
}

#[test]
fn leaves_must_agree_only_where_they_meet() {
    let mut files = vec![
        ("a.bt", "import lib\naction go\ntree main { go }"),
        ("b.bt", "import lib\naction go(far: int)\ntree main { go(1) }"),
        ("lib.bt", "tree rest { wait }"),
    ];
    assert_eq!(codes(&files), [""; 0]);
    files.push(("z.bt", "import a\nimport b"));
    assert_eq!(codes(&files), ["b.bt duplicate-name", "b.bt arguments"]);
}

#[test]
fn a_mistake_in_a_test_stops_only_its_own_file() {
    let files = [
        ("a.bt", "import all\ntest \"a\" { run rest; tick -> running }"),
        ("all.bt", "import a\nimport b\ntree rest { wait }"),
        ("b.bt", "import all\ntest \"b\" { run rets; tick -> running }"),
    ];
    assert_eq!(codes(&files), ["b.bt unknown-name"]);
    assert_eq!(Folder::with(&files).btc(&["test"]).out, "1 passed, 0 failed\n");
}

#[test]
fn an_agent_holds_only_its_own_programs_variables() {
    let variables = |name: &str| (0..4000).map(|n| format!("var {name}{n} = 0\n")).collect::<String>();
    let run = format!("parallel {{ {} }}", "wait 1s; ".repeat(200));
    let tested = |name| format!("import lib\n{}test \"t\" {{ run {run}; tick -> running }}", variables(name));
    let (a, b) = (tested("a"), tested("b"));
    assert_eq!(codes(&[("a.bt", &a), ("b.bt", &b), ("lib.bt", "")]), [""; 0]);
    let main = format!("tree main {{ {run} }}");
    assert_eq!(codes(&[("a.bt", &a), ("b.bt", &b), ("lib.bt", &main)]), [""; 0]);
    let files = [("a.bt", &*a), ("b.bt", &b), ("c.bt", "import a\nimport b"), ("lib.bt", &main)];
    assert_eq!(codes(&files), ["lib.bt limit"]);
}

#[test]
fn a_clash_is_told_to_each_program_that_brings_it_about() {
    let lib = "var x = 0\naction a\ncondition c
tree both(out v: int) { reactive selector { sequence { c; v = 1; a }; do { a } finally { x = 2 } } }";
    let user = "import lib\ntree main { both(x) }";
    let found = codes(&[("a.bt", user), ("b.bt", user), ("lib.bt", lib)]);
    assert_eq!(found, ["a.bt cleanup-clash", "b.bt cleanup-clash"]);
}

#[test]
fn imports_are_as_deep_as_from_each_file() {
    let mut files: Vec<_> = (0..205).map(|n| (format!("f{n}.bt"), format!("import f{}", n + 1))).collect();
    files.push(("f205.bt".into(), String::new()));
    assert_eq!(same_as_alone(&files, &["f100.bt", "f5.bt"]), [""; 0]);
    assert_eq!(same_as_alone(&files, &["f100.bt", "f5.bt", "f4.bt"]).len(), 1);
}
