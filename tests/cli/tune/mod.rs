//! `btc tune`

mod battles;
#[cfg(unix)]
mod command;
mod data;

use serde_json::Value;

use crate::{Folder, Outcome};

impl Folder {
    /// With `-o out.bt`, unless the arguments say otherwise.
    fn tune(&self, arguments: &str) -> Outcome {
        let words = shlex::split(arguments).unwrap();
        let output = if arguments.contains("-o ") { &[][..] } else { &["-o", "out.bt"] };
        self.btc(&[&["tune"], output, &Vec::from_iter(words.iter().map(String::as_str))].concat())
    }

    /// The report, of a run whose file must check without a warning.
    fn tuned(&self, arguments: &str) -> Value {
        let outcome = self.tune(&format!("--force --format json {arguments}"));
        assert_eq!(outcome.status, 0, "{outcome:?}");
        let report: Value = serde_json::from_str(&outcome.out).unwrap();
        let check = self.btc(&["check", "--deny-warnings", report["output"].as_str().unwrap()]);
        assert_eq!(check.status, 0, "{check:?}");
        report
    }

    /// It must say all of these, and leave no file behind.
    fn refuses_to_tune(&self, arguments: &str, status: i32, words: &[&str]) {
        let before = self.names();
        let outcome = self.tune(arguments);
        assert!(
            outcome.status == status && words.iter().all(|it| outcome.err.contains(it)),
            "{arguments}: {outcome:?}"
        );
        assert_eq!(self.names(), before, "{arguments}");
    }

    fn names(&self) -> Vec<std::ffi::OsString> {
        let mut names: Vec<_> =
            self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        names
    }
}

#[test]
fn what_cannot_be_tuned_is_named_with_its_cause() {
    let table = |name: &str, outcome: &str| {
        format!("rules {name}(on: bool) -> float {{\n  if on is true then {outcome}\n  else {outcome}\n}}\n")
    };
    let main = format!(
        "import \"lib.bt\"\nsetting sight = 8.0\nsetting word = \"a\"\nconst ONE = 1\n{}",
        table("fixed", "ONE")
    );
    let folder = Folder::with(&[("a.bt", &main), ("lib.bt", &table("far", "1"))]);
    for (arguments, words) in [
        ("--setting sight", &["cannot-tune", "it has no range", "setting sight = 8 in"][..]),
        ("--setting word", &["cannot-tune", "it is a `string`"]),
        ("--setting sihgt", &["did you mean `sight`?"]),
        ("--table fxied", &["did you mean `fixed`?"]),
        ("--table fixed", &["cannot-tune", "nothing in it may change"]),
        ("--table far", &["cannot-tune", "declared in another file", "`override`"]),
        ("", &["nothing to tune", "`--table fixed`"]),
    ] {
        folder.refuses_to_tune(&format!("a.bt {arguments} --command nothing"), 1, words);
    }
}

#[test]
fn an_imported_setting_that_the_file_cannot_set_is_refused() {
    let hiding = "import \"lib.bt\"\nconst x = 2\nsetting y = 1 in 0 .. 5";
    let folder = Folder::with(&[("a.bt", hiding), ("lib.bt", "setting x = 1 in 0 .. 5")]);
    folder.refuses_to_tune(
        "a.bt --command nothing",
        1,
        &["`x` cannot be tuned from this file", "is a `const`"],
    );
    folder.refuses_to_tune("a.bt --setting y --command nothing", 1, &["cannot run the judge"]);
}

#[test]
fn too_much_to_tune_is_refused() {
    let rules = |count| {
        format!("rules sum(x: float) -> float {{\n  | then |\n  | {} |\n}}", vec!["2 * x"; count].join(" + "))
    };
    let folder = Folder::with(&[("under.bt", &rules(1_000)), ("over.bt", &rules(1_001))]);
    folder.refuses_to_tune("over.bt --table sum --command nothing", 1, &["error[limit]", "1,001"]);
    folder.refuses_to_tune("under.bt --table sum --command nothing", 1, &["cannot run the judge"]);
}

#[test]
fn an_output_that_would_lose_something_is_refused_before_the_search() {
    let folder = Folder::with(&[
        ("a.bt", "import \"lib.bt\""),
        ("lib.bt", "setting x = 1 in 0 .. 5"),
        ("mine.bt", "// mine"),
    ]);
    for (arguments, words) in [
        ("-o mine.bt", "`--force` replaces it"),
        ("-o a.bt", "`--force` replaces it"),
        ("-o lib.bt --force", "`a.bt` imports it"),
        ("-o out.txt", "must end in `.bt`"),
        ("-o nowhere/out.bt", "its folder does not exist"),
        ("--plot nowhere/a.svg", "its folder does not exist"),
        ("--plot a.png", "must end in `.svg`"),
        ("--budget 49", "50"),
    ] {
        folder.refuses_to_tune(&format!("a.bt {arguments} --command nothing"), 2, &[words]);
    }
    folder.refuses_to_tune("a.bt", 2, &["--vs", "--data", "--command"]);
    assert_eq!(folder.read("mine.bt"), "// mine");
}
