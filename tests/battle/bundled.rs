//! Naming a bundled soldier without a clone.

use crate::experiments::DUEL;
use crate::page::recording;
use crate::support::Folder;

const DEFENDER: &str = "import battle\ntree main { defend }";
const SMALL: &str = "--scenario duel.toml --battles 3";

#[test]
fn each_is_the_file_of_its_name_and_every_soldier_is_bundled() {
    let (clone, elsewhere) = (Folder::new(), Folder::with_duel());
    clone.write("duel.toml", DUEL);
    let is_soldier = |path: &std::path::PathBuf| {
        std::fs::read_to_string(path).is_ok_and(|text| text.lines().any(|line| line == "import battle"))
    };
    let files = std::fs::read_dir(&clone.0).unwrap().map(|entry| entry.unwrap().path());
    let soldiers: Vec<_> = files.filter(is_soldier).collect();
    assert!(soldiers.len() >= 6);
    for path in soldiers {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut expected = clone.report(&format!("{name}.bt --vs {name}.bt {SMALL}"));
        let hyphenated = name.replace('_', "-");
        (expected["teams"][0]["tree"], expected["teams"][1]["tree"]) =
            (name.into(), hyphenated.as_str().into());
        assert_eq!(elsewhere.report(&format!("{name} --vs {hyphenated} {SMALL}")), expected);
    }
}

#[test]
fn a_file_of_that_name_comes_first_and_a_folder_does_not() {
    let folder = Folder::with_duel();
    folder.write("kiting", DEFENDER);
    std::fs::create_dir(folder.0.path().join("attack_only")).unwrap();
    let teams = &folder.report(&format!("kiting --vs attack_only {SMALL}"))["teams"];
    assert_eq!([&teams[0]["behaviors"]["defense"], &teams[1]["behaviors"]["attack"]], [1.0, 1.0]);
}

#[test]
fn a_file_of_nearly_that_name_gets_a_note() {
    let folder = Folder::with_duel();
    let alone = folder.stdout(&format!("run fuzzy {SMALL}"));
    folder.write("fuzzy.bt", DEFENDER);
    let beside = folder.btc(&format!("run fuzzy {SMALL}"));
    assert_eq!((beside.status, beside.stdout), (0, alone));
    assert_eq!(beside.stderr, "note: `fuzzy` is the bundled soldier; for your file, write `fuzzy.bt`\n");
}

#[test]
fn a_missing_file_gets_a_hint_where_one_fits() {
    let folder = Folder::with_duel();
    folder.write("mine.bt", DEFENDER);
    for (name, ending) in [
        ("fuzzy.bt", "; for the bundled soldier, write `fuzzy`\n"),
        ("trees/kiting.bt", "; for the bundled soldier, write `kiting`\n"),
        ("fuzy", "`squad` or `threshold`\n"),
        ("mine", "; did you mean `mine.bt`?\n"),
        ("yours.bt", "there is no such file\n"),
    ] {
        let output = folder.btc(&format!("run squad --vs {name}"));
        assert!(output.status == 2 && output.stderr.ends_with(ending), "{}", output.stderr);
    }
}

#[test]
fn a_replay_shows_their_source() {
    let folder = Folder::with_duel();
    // The second time, there is a file to overwrite, which is compared with the inputs.
    for _ in 0..2 {
        assert_eq!(folder.btc("run threshold --vs fuzzy --scenario duel.toml --replay duel.html").status, 0);
    }
    let page = recording(&std::fs::read_to_string(folder.0.path().join("duel.html")).unwrap());
    assert_eq!(page["battle"]["teams"], serde_json::json!(["threshold", "fuzzy"]));
    assert!(page.to_string().contains("nerve * max_health"));
}
