//! `btc import`: the command, and what all formats share.

mod fcl;
mod fis;
mod fll;
mod mistakes;
mod xml;

use super::{Folder, Outcome};

/// An import that has succeeded.
struct Imported {
    folder: Folder,
    text: String,
    /// Each as "code@line: message".
    warnings: Vec<String>,
}

fn attempt(name: &str, model: &[u8]) -> (Folder, Outcome, Vec<String>) {
    let folder = Folder::with(&[]);
    std::fs::write(folder.path(name), model).unwrap();
    let outcome = folder.btc(&["import", name, "-o", "out.bt", "--format", "json"]);
    let brief = |line: &str| {
        let said: serde_json::Value = serde_json::from_str(line).unwrap();
        assert_eq!(said["file"], name);
        format!("{}@{}: {}", said["code"].as_str().unwrap(), said["line"], said["message"].as_str().unwrap())
    };
    let diagnostics = outcome.out.lines().map(brief).collect();
    (folder, outcome, diagnostics)
}

#[track_caller]
fn imported(name: &str, model: impl AsRef<[u8]>) -> Imported {
    let (folder, outcome, warnings) = attempt(name, model.as_ref());
    assert_eq!(outcome.status, 0, "{outcome:?}");
    let text = folder.read("out.bt");
    for command in [&["check", "out.bt"][..], &["fmt", "--check", "out.bt"]] {
        let outcome = folder.btc(command);
        assert_eq!(outcome.status, 0, "{}\n{text}", outcome.err);
    }
    let both = text.clone() + &std::fs::read_to_string(folder.path("out_leaves.bt")).unwrap_or_default();
    for warning in warnings.iter().filter(|it| it.starts_with("guessed") || it.starts_with("not-exact")) {
        assert!(both.contains(warning.split_once(": ").unwrap().1), "no comment for {warning} in\n{both}");
    }
    Imported { folder, text, warnings }
}

/// The first error begins with `start`, and has `words`.
#[track_caller]
fn refused(name: &str, model: &str, start: &str, words: &str) {
    let (folder, outcome, errors) = attempt(name, model.as_bytes());
    assert_eq!(outcome.status, 1, "{outcome:?}");
    assert!(errors[0].starts_with(start) && errors[0].contains(words), "{errors:?}");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

/// With other line ends and encodings, and as each of `others`.
#[track_caller]
fn is_the_same_however_saved(name: &str, original: &str, others: impl IntoIterator<Item = String>) {
    let clean = imported(name, original).text;
    let utf16 = format!("\u{feff}{original}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        original.replace('\n', "\r\n"),
        original.replace('\n', "\r"),
        format!("\u{feff}{}", original.trim_end()),
    ];
    for bytes in texts.into_iter().chain(others).map(String::into_bytes).chain([utf16]) {
        assert_eq!(imported(name, bytes).text, clean);
    }
}

impl Imported {
    #[track_caller]
    fn gives(&self, call: &str, expected: f64) -> &Imported {
        let outcome = self.folder.btc(&["eval", "out.bt", call]);
        let value: f64 = outcome.out.trim().parse().unwrap_or_else(|_| panic!("{outcome:?}\n{}", self.text));
        let is_right = (value - expected).abs() < 1e-6 || value.is_nan() && expected.is_nan();
        assert!(is_right, "{call} is {value}, not {expected}\n{}", self.text);
        self
    }

    /// However it is aligned.
    #[track_caller]
    fn has(&self, code: &str) -> &Imported {
        let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(squeezed(&self.text).contains(&squeezed(code)), "no `{code}` in\n{}", self.text);
        self
    }

    /// These and no others, each by its start and some of its words.
    #[track_caller]
    fn warns(&self, expected: &[(&str, &str)]) -> &Imported {
        let fits = |(warning, (start, words)): (&String, &(&str, &str))| {
            warning.starts_with(start) && warning.contains(words)
        };
        let is_same = self.warnings.len() == expected.len() && self.warnings.iter().zip(expected).all(fits);
        assert!(is_same, "{:#?}\n{}", self.warnings, self.text);
        self
    }
}

#[test]
fn nothing_is_replaced_without_force() {
    let folder = Folder::with(&[("fan.fis", fis::FAN), ("fan.bt", "// mine"), ("bad.fis", "[System")]);
    let outcome = folder.btc(&["import", "fan.fis", "-o", "fan.bt"]);
    assert!(outcome.status == 2 && outcome.err.contains("--force"), "{outcome:?}");
    assert_eq!(folder.btc(&["import", "bad.fis", "-o", "fan.bt", "--force"]).status, 1);
    assert_eq!(folder.read("fan.bt"), "// mine");
    assert_eq!(folder.btc(&["import", "fan.fis", "-o", "fan.bt", "--force"]).out, "wrote fan.bt\n");
    assert!(folder.read("fan.bt").contains("rules fan("));
}

#[test]
fn wrong_usage_names_its_cause() {
    let folder = Folder::with(&[("fan.fis", fis::FAN), ("fan.txt", fis::FAN)]);
    for (file, output, words) in [
        ("fan.txt", "fan.bt", "`.fis`, `.fll` or `.fcl`"),
        ("gone.fis", "fan.bt", "no such file"),
        ("fan.fis", "fan.fis", "must end in `.bt`"),
        ("fan.fis", "gone/fan.bt", "folder does not exist"),
    ] {
        let outcome = folder.btc(&["import", file, "-o", output, "--force"]);
        assert!(outcome.status == 2 && outcome.err.contains(words), "{outcome:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_the_result_onto_the_model() {
    let folder = Folder::with(&[("fan.fis", fis::FAN)]);
    folder.link("fan.bt", "fan.fis");
    assert_eq!(folder.btc(&["import", "fan.fis", "-o", "fan.bt", "--force"]).status, 2);
    assert_eq!(folder.read("fan.fis"), fis::FAN);
}

#[test]
fn checking_a_model_says_to_import_it() {
    let folder = Folder::with(&[
        ("a.FIS", fis::FAN),
        ("a.fll", ""),
        ("a.Fcl", ""),
        ("a.xml", ""),
        ("a.btproj", ""),
        ("a.bt", "import \"a.fll\""),
    ]);
    for name in ["a.FIS", "a.fll", "a.Fcl", "a.xml", "a.btproj", "a.bt"] {
        let outcome = folder.btc(&["check", name]);
        assert!(outcome.status == 1 && outcome.err.contains("btc import"), "{outcome:?}");
        assert_eq!(outcome.err.matches("error[").count(), 1);
    }
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_result() {
    for (name, model) in [("a.fis", fis::FAN), ("a.fll", fll::PUMP), ("a.fcl", fcl::VALVE)] {
        let others = [model.replace('\n', " \t\n\n"), model.replace(' ', "\u{a0}")];
        is_the_same_however_saved(name, model, others);
    }
}

#[test]
fn a_windows_code_page_costs_only_letters() {
    let (before, after) = fis::FAN.split_once("'heat'").unwrap();
    imported("a.fis", [before.as_bytes(), b"'temp\xe9rature'", after.as_bytes()].concat())
        .warns(&[("guessed@11", "not UTF-8")])
        .has("temp_rature: TempRature")
        .gives("fan(0).speed", 10.0);
}

#[test]
fn comments_stay_beside_their_subjects_and_stay_text() {
    let model = fis::FAN
        .replace("[System]", "% By me\n[System]")
        .replace("[0 10 20]", "[0 10 20] % barely \x1b[2J turning")
        .replace("2, 2 (1)", "% allow(dead-rule)\n%// doc\n2, 2 (0)");
    let result = imported("a.fis", model);
    result.has("// By me scale Heat").has("triangle(0, 10, 20) // barely \\u{1b}[2J turning");
    result.has("// \"allow(dead-rule)\" // // doc | hot | fast | 0 |");
    assert!(result.folder.btc(&["check", "out.bt"]).err.contains("dead-rule"));
}

#[test]
fn any_word_of_ours_can_be_a_name() {
    let words = "then weight very somewhat not none if else is with best in out live list tree rules scale test \
                 import const let set float min pi degree true _ 2 é";
    for word in words.split(' ') {
        let mut model = fis::FAN.to_owned();
        for name in ["fan", "heat", "speed", "cold", "slow"] {
            model = model.replace(&format!("'{name}'"), &format!("'{word}'"));
        }
        let sugeno = model.replace("centroid", "wtaver").replace("'trimf',[0 10 20]", "'constant',[10]");
        for model in [sugeno.replace("'trimf',[40 50 60]", "'linear',[1 0]"), model] {
            let result = imported("a.fis", model.replace("1, 1 (1)", "1, 1 (0.5)"));
            let table = result.text.split("\nrules ").nth(1).unwrap().split('(').next().unwrap();
            result.warns(&[]).gives(&format!("{table}(0)"), 10.0);
        }
    }
}
