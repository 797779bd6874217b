//! What `--replay` and `view` write and refuse. `tests/page` opens the pages in a browser.

use crate::Folder;

const FUZZY: &str = include_str!("../../trees/fuzzy.bt");
const TRACE: &[u8] = include_bytes!("../formats/version-1.trace");
const DICE: &str = "import battle
    tree main { random { 3 => timeout 1s { approach(nearest_enemy); strike(nearest_enemy) }, 1 => wait 0.1s .. 1s } }";
const SMALL: &str = "[first_team]\nswordsmen = 1\narchers = 1\nmagicians = 1
    [second_team]\nswordsmen = 1\narchers = 1\nmagicians = 1";

#[test]
fn recording_does_not_change_the_result() {
    let folder = Folder::with(&[("a.bt", FUZZY), ("b.bt", DICE), ("small.toml", SMALL)]);
    for seed in ["1", "2", "3"] {
        let run =
            ["run", "a.bt", "--vs", "b.bt", "--scenario", "small.toml", "--format", "json", "--seed", seed];
        let plain = folder.btc(&[&run[..], &["--battles", "1"]].concat());
        let recorded = folder.btc(&[&run[..], &["--replay", "a.html"]].concat());
        assert_eq!((plain.status, recorded.status), (0, 0), "{plain:?} {recorded:?}");
        assert_eq!(recorded.out, plain.out);
    }
}

#[test]
fn the_papers_battle_is_under_5_mb() {
    let folder = Folder::with(&[("a.bt", FUZZY)]);
    assert!(folder.btc(&["run", "a.bt", "--replay", "a.html"]).out.starts_with("1 battle of 30 against 30"));
    assert!(folder.read("a.html").len() < 5_000_000);
}

#[test]
fn a_battle_too_large_to_record_is_refused_with_a_change_that_works() {
    let scenario = |updates| format!("max_updates = {updates}\n{SMALL}");
    let folder = Folder::with(&[("a.bt", FUZZY), ("long.toml", &scenario(333_334)), ("a.html", "kept")]);
    let run = ["run", "a.bt", "--scenario", "long.toml", "--replay", "a.html"];
    let refused = folder.btc(&run);
    assert!(refused.status == 2 && refused.err.contains("set `max_updates = 333333`"), "{refused:?}");
    assert_eq!(folder.read("a.html"), "kept");
    folder.write("long.toml", &scenario(333_333));
    assert_eq!(folder.btc(&run).status, 0);
}

#[test]
fn a_page_never_replaces_a_tree() {
    let folder = Folder::with(&[("a.bt", FUZZY)]);
    for command in [["run", "a.bt", "--replay", "a.bt"], ["view", "a.bt", "-o", "a.bt"]] {
        let refused = folder.btc(&command);
        assert!(refused.status == 2 && refused.err.contains("must end in `.html`"), "{refused:?}");
    }
    assert_eq!(folder.read("a.bt"), FUZZY);
}

#[test]
fn view_says_what_is_wrong_with_a_trace() {
    let folder = Folder::with(&[]);
    let (trace, page) = (folder.0.path().join("a.trace"), folder.0.path().join("a.html"));
    let view = || folder.btc(&["view", "a.trace", "-o", "a.html"]);
    assert_eq!(view().status, 2);
    let cases: [(&[u8], i32, &str); 4] = [
        (b"tree main { wait }", 1, "is not a trace"),
        (&TRACE[..8], 1, "has no tick"),
        (&TRACE[..100], 1, "before the end of its first tick"),
        (&TRACE[..TRACE.len() - 1], 0, "warning: the trace is cut short or damaged after 5 ticks"),
    ];
    for (bytes, status, message) in cases {
        std::fs::write(&trace, bytes).unwrap();
        let outcome = view();
        assert!(outcome.status == status && outcome.err.contains(message), "{outcome:?}");
        assert_eq!(page.exists(), status == 0);
    }
    std::fs::File::create(&trace).unwrap().set_len((64 << 20) + 1).unwrap();
    assert!(view().err.contains("is over 64 MiB"));
}
