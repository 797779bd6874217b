//! What `--replay` and `view` write and refuse. `tests/page` opens the pages in a browser.

use std::time::Duration;

use btlang::trace::Recorder;
use btlang::{Host, MemoryLoader, Program};

use crate::Folder;
use crate::packed::{recording, unpack};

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
fn the_papers_battle_is_under_2_mb_and_the_report_names_the_survivors_and_the_page() {
    let folder = Folder::with(&[("a.bt", FUZZY)]);
    let report = folder.btc(&["run", "a.bt", "--seed", "1", "--replay", "a.html"]).out;
    assert!(report.ends_with("survivors: 23 of the first team, 0 of the second\nwrote a.html\n"), "{report}");
    assert!(folder.read("a.html").len() < 2_000_000);
}

#[test]
fn a_battle_is_refused_by_how_long_it_really_lasts() {
    let long = "max_updates = 1000000\n[first_team]\nswordsmen = 960\n";
    let files = [("a.bt", FUZZY), ("idle.bt", "tree main { wait }"), ("long.toml", long), ("a.html", "kept")];
    let folder = Folder::with(&files);
    let refused =
        folder.btc(&["run", "idle.bt", "--vs", "idle.bt", "--scenario", "long.toml", "--replay", "a.html"]);
    // There are 1,010 soldiers, and none falls.
    assert!(refused.status == 2 && refused.err.contains("set `max_updates = 1980`"), "{refused:?}");
    assert_eq!(folder.read("a.html"), "kept");
    folder.write("long.toml", &format!("max_updates = 1000000\n{SMALL}"));
    assert_eq!(folder.btc(&["run", "a.bt", "--scenario", "long.toml", "--replay", "a.html"]).status, 0);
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
}

/// Each tick has a variable of about so many bytes.
fn record(mut recorder: Recorder<Vec<u8>>, ticks: usize, bytes: usize) -> Vec<u8> {
    let text = format!("var motto = \"{}\"\ntree main {{ motto != \"\"; wait }}", "a".repeat(bytes));
    let behavior = Host::<()>::new().link(&Program::parse(&text).unwrap(), "main").unwrap();
    let mut agent = behavior.spawn(0);
    (0..ticks)
        .for_each(|_| _ = behavior.tick_observed(&mut agent, &mut (), Duration::from_secs(1), &mut recorder));
    recorder.finish().unwrap()
}

/// The page's first tick, how many it has, and the warning.
fn view(trace: &[u8], more: &[&str]) -> (u64, usize, String) {
    let folder = Folder::with(&[]);
    std::fs::write(folder.path("a.trace"), trace).unwrap();
    let outcome = folder.btc(&[&["view", "a.trace", "-o", "-"], more].concat());
    if outcome.status != 0 {
        return (0, 0, outcome.err);
    }
    let recording = recording(&outcome.out);
    (recording["first"].as_u64().unwrap(), frames(&recording["tracks"][0]), outcome.err)
}

#[test]
fn a_trace_that_is_cut_between_two_records_says_so() {
    let trace = record(Recorder::new(Vec::new()), 5, 1);
    assert_eq!(view(&trace, &[]), (1, 5, String::new()));
    let (_, ticks, warning) = view(&trace[..trace.len() - 9], &[]);
    assert!(ticks == 5 && warning.starts_with("warning: the trace has no end after 5 ticks"), "{warning}");
}

#[test]
fn a_ring_shows_its_last_ticks_by_their_own_numbers() {
    let trace = record(Recorder::keeping_last(Vec::new(), 100), 5000, 50);
    assert_eq!(view(&trace, &[]), (4901, 100, String::new()));
    assert_eq!(view(&trace, &["--ticks", "4,950..4,959"]), (4950, 10, String::new()));
    assert!(view(&trace, &["--ticks", "..900"]).2.contains("has none of those ticks, but 4,901 to 5,000"));
    assert!(view(&trace, &["--ticks", "9..5"]).2.contains("the first tick comes after the last"));
}

#[test]
fn a_trace_over_64_mib_shows_its_end_or_another_stretch() {
    let trace = record(Recorder::new(Vec::new()), 70, 1 << 20);
    let (first, ticks, warning) = view(&trace, &[]);
    assert!(
        (first, ticks) == (8, 63) && warning.contains("ticks 8 to 70 of 1 to 70; `--ticks`"),
        "{first} {ticks} {warning}"
    );
    let (first, ticks, warning) = view(&trace, &["--ticks", "3.."]);
    assert!(
        (first, ticks) == (3, 63) && warning.contains("ticks 3 to 65 of 1 to 70"),
        "{first} {ticks} {warning}"
    );
}

#[test]
fn a_trace_with_any_byte_changed_and_a_checksum_to_match_gives_a_page_or_an_error() {
    let (sample, folder) = (include_bytes!("../formats/version-2.trace"), Folder::with(&[]));
    let mut start = 8;
    while start < sample.len() {
        let length = u32::from_le_bytes(sample[start..start + 4].try_into().unwrap()) as usize;
        let body = start + 8..start + 8 + length;
        for at in body.clone().rev().step_by(13) {
            let mut trace = sample.to_vec();
            trace[at] = [0, 1, 3, 255][at % 4];
            let checksum = crc32fast::hash(&trace[body.clone()]).to_le_bytes();
            trace[start + 4..start + 8].copy_from_slice(&checksum);
            std::fs::write(folder.path("a.trace"), trace).unwrap();
            let outcome = folder.btc(&["view", "a.trace", "-o", "-"]);
            assert!(outcome.status <= 1, "byte {at}: {}", outcome.err);
        }
        start = body.end;
    }
}

pub fn frames(track: &serde_json::Value) -> usize {
    unpack(track.as_str().unwrap())[1].as_array().unwrap().len()
}

#[test]
fn a_replay_and_a_picture_hold_no_absolute_path() {
    let folder =
        Folder::with(&[("lib/far.bt", ""), ("lib/up.bt", ""), ("b/a.bt", DICE), ("small.toml", SMALL)]);
    let [first, second, far, scenario] =
        ["a/a.bt", "b/a.bt", "lib/far.bt", "small.toml"].map(|name| folder.path(name).display().to_string());
    folder.write("a/a.bt", &format!("import {far:?}\nimport \"../lib/up.bt\"\n{DICE}"));
    let page = folder.btc(&["run", &first, "--vs", &second, "--scenario", &scenario, "--replay", "-"]).out;
    let picture = folder.btc(&["show", &first, "--as", "svg"]).out;
    let recording = recording(&page);
    assert_eq!(recording["title"], "a.bt (first) against a.bt (second)");
    let private = folder.0.path().file_name().unwrap().to_str().unwrap();
    assert!(picture.starts_with("<svg"));
    assert!([page, picture, recording.to_string()].iter().all(|text| !text.contains(private)));
}

#[test]
fn a_page_hides_the_absolute_paths_of_a_trace() {
    // A recorder writes none, so they take the place of names that are as long.
    let absolute = ["/home/ann/ai/top.bt", "/home/ann/ai/lib/rest.bt", r"C:\ann\other.bt"];
    let names = [0, 1, 2].map(|n| format!("{}.bt", ["x", "y", "z"][n].repeat(absolute[n].len() - 3)));
    let main = format!("import {:?}; import {:?}; tree main {{ wait }}", names[1], names[2]);
    let files = MemoryLoader::new().file(&names[0], main).file(&names[1], "").file(&names[2], "");
    let program = Program::builder().loader(files).load(&names[0]).unwrap();
    let behavior = Host::<()>::new().link(&program, "main").unwrap();
    let mut recorder = Recorder::new(Vec::new());
    behavior.tick_observed(&mut behavior.spawn(0), &mut (), Default::default(), &mut recorder);
    let mut trace = recorder.finish().unwrap();
    for (name, absolute) in names.iter().zip(absolute) {
        while let Some(at) = trace.windows(name.len()).position(|bytes| bytes == name.as_bytes()) {
            trace[at..at + name.len()].copy_from_slice(absolute.as_bytes());
        }
    }
    let length = u32::from_le_bytes(trace[8..12].try_into().unwrap()) as usize;
    let checksum = crc32fast::hash(&trace[16..16 + length]);
    trace[12..16].copy_from_slice(&checksum.to_le_bytes());

    let folder = Folder::with(&[]);
    std::fs::write(folder.path("old.trace"), trace).unwrap();
    let recording =
        recording(&folder.btc(&["view", folder.path("old.trace").to_str().unwrap(), "-o", "-"]).out);
    assert_eq!(recording["title"], "old.trace");
    let text = r#"import "****************/rest.bt"; import "******\other.bt"; tree main { wait }"#;
    let sources = serde_json::json!([["top.bt", text], ["lib/rest.bt", ""], ["other.bt", ""]]);
    let files = recording["library"]["texts"][0]["files"].as_array().unwrap().iter();
    assert_eq!(
        files
            .map(|file| [file["name"].clone(), file["text"].clone()])
            .map(Vec::from)
            .collect::<serde_json::Value>(),
        sources
    );
}
