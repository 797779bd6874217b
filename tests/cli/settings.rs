//! `--set`, and variants as the commands see them.

use crate::Folder;

const GUARD: &str = "setting sight = 8.0 in 2 .. 20
scale Range 0 .. sight { near, far }
action stare
action doze
tree watch { stare }
tree main { watch }
test \"it sees eight meters\" { expect sight == 8 }";

#[test]
fn each_command_takes_a_value() {
    let folder = Folder::with(&[("guard.bt", GUARD), ("sniper.bt", "import guard\nset sight = 16")]);
    assert_eq!(folder.btc(&["eval", "sniper.bt", "sight"]).out, "16\n");
    assert_eq!(
        folder.btc(&["eval", "sniper.bt", "sight", "--set", "sight=3", "--set", "sight = 12"]).out,
        "12\n"
    );
    assert_eq!(folder.btc(&["test", "guard.bt", "--set", "sight=12"]).out, "0 passed, 1 failed\n");
    assert!(folder.btc(&["show", "guard.bt", "--name", "Range", "--set", "sight=20"]).out.contains("20"));
    let refused = folder.btc(&["check", "guard.bt", "--set", "sight=21"]);
    assert!(refused.status == 1 && refused.err.contains("error[range]"), "{refused:?}");
}

#[test]
fn in_a_folder_it_is_for_the_files_that_have_the_setting() {
    let other = "const sight = 1\ntest \"another sight\" { expect sight == 1 }";
    let folder = Folder::with(&[("guard.bt", GUARD), ("other.bt", other), ("scout.bt", "import guard")]);
    assert_eq!(folder.btc(&["test", "--set", "sight=12"]).out, "1 passed, 1 failed\n");
    assert_eq!(folder.btc(&["check", "--set", "sight=21"]).out, "checked 3 files: 1 error, 0 warnings\n");
    for command in ["check", "test"] {
        let misspelt = folder.btc(&[command, "--set", "sihgt=12"]);
        assert!(misspelt.status == 2 && misspelt.err.contains("`sihgt`"), "{misspelt:?}");
    }
    assert!(folder.btc(&["check", "guard.bt", "--set", "sihgt=12"]).err.contains("did you mean `sight`?"));
}

#[test]
fn a_flag_without_a_name_or_a_value_is_wrong_usage() {
    let folder = Folder::with(&[("guard.bt", GUARD)]);
    for flag in ["sight", "sight=", "=3"] {
        let outcome = folder.btc(&["check", "guard.bt", "--set", flag]);
        assert!(outcome.status == 2 && outcome.err.contains("`--set sight=12`"), "{outcome:?}");
    }
}

#[test]
fn in_a_battle_it_is_for_the_first_team() {
    let soldier = "import battle\nsetting bold = false\ntree main { if bold { approach(nearest_enemy) } else { defend } }";
    let folder = Folder::with(&[("s.bt", soldier), ("short.toml", "max_updates = 1")]);
    let arguments = "run s.bt --vs s.bt --set bold=true --scenario short.toml --battles 1 --format json";
    let report: serde_json::Value =
        serde_json::from_str(&folder.btc(&Vec::from_iter(arguments.split(' '))).out).unwrap();
    assert_eq!(
        [0, 1].map(|team| report["teams"][team]["behaviors"]["defense"].as_f64()),
        [Some(0.0), Some(1.0)]
    );
}

#[test]
fn a_drawing_shows_the_override() {
    let folder = Folder::with(&[
        ("guard.bt", GUARD),
        ("lazy.bt", "import guard\noverride tree watch { doze }"),
        ("both.bt", "import guard\nimport lazy"),
    ]);
    for name in ["main", "watch"] {
        let drawing = folder.btc(&["show", "both.bt", "--name", name]).out;
        assert!(drawing.contains("doze") && !drawing.contains("stare"), "{drawing}");
    }
}

#[test]
fn coverage_leaves_out_what_is_replaced() {
    let lazy = "import guard\noverride tree watch { doze }\ntest \"it dozes\" { run main; tick [doze] }";
    let folder = Folder::with(&[("guard.bt", GUARD), ("lazy.bt", lazy)]);
    assert!(folder.btc(&["test", "lazy.bt", "--coverage"]).out.starts_with("coverage: 2 of 2 nodes"));
    assert!(folder.btc(&["test", "--coverage"]).out.contains("coverage: 2 of 3 nodes"));
}
