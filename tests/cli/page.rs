//! What `--replay` and `view` write and refuse. `tests/page` opens the pages in a browser.

use base64::prelude::{BASE64_STANDARD, Engine};
use btlang::trace::Recorder;
use btlang::{Host, MemoryLoader, Program};
use flate2::read::GzDecoder;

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

/// What a page's scripts are given.
fn recording(page: &str) -> serde_json::Value {
    let packed = page.split("type=\"text/plain\">").nth(1).unwrap().split('<').next().unwrap();
    serde_json::from_reader(GzDecoder::new(&BASE64_STANDARD.decode(packed).unwrap()[..])).unwrap()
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
    assert_eq!(recording["programs"][0]["sources"], sources);
}
