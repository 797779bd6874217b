//! How long proofs take, beside checking the same files: `cargo bench --bench proofs`.
//!
//! `NAV2_TREE` can name Nav2's `navigate_to_pose_w_replanning_and_recovery.xml`, which is then imported and asked about.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

const ROUNDS: usize = 3;

fn main() {
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let folder = scratch.path();
    println!("{:<76} {:>8} {:>7} {:>9} {:>9}", "", "verdict", "states", "time", "× check");
    for (node, pairs) in [("sequence", 100), ("sequence", 1000), ("parallel", 100)] {
        let each =
            |text: &str| String::from_iter((0..pairs).map(|pair| text.replace('#', &pair.to_string())));
        let tree = each("condition check_#\naction backup_#\n")
            + &format!("tree main {{ {node} {{\n{}}} }}\n", each("selector { check_#; backup_# }\n"));
        let last = pairs - 1;
        for (about, claims, verdict) in [
            ("a claim for each pair", each("always not (check_# and started(backup_#))\n"), "holds"),
            (
                "a false claim of the last",
                format!("always not (check_{last} and running(backup_{last}))"),
                "broken",
            ),
        ] {
            let path = folder.join("checklist.bt");
            fs::write(&path, format!("{tree}prove \"it\" {{ run main\n{claims} }}")).expect("a scratch file");
            report(&format!("{pairs} pairs under a `{node}`, {about}"), &path, "", verdict);
        }
    }
    if let Some(xml) = std::env::var_os("NAV2_TREE") {
        btc(&["import".as_ref(), xml.as_ref(), "-o".as_ref(), &folder.join("nav2.bt")]);
        let (path, claim) = (folder.join("claim.bt"), "always not (running(FollowPath) and running(Spin))");
        fs::write(&path, format!("import \"nav2.bt\"\nprove \"it\" {{ run main; {claim} }}"))
            .expect("a scratch file");
        report("Nav2: `FollowPath` never runs while `Spin` does", &path, "", "holds");
    }
    for block in blocks(Path::new("trees"), "") {
        let [name, file] = ["name", "file"].map(|field| block[field].as_str().expect("a text"));
        report(name, Path::new(file), name, "holds");
    }
}

fn report(title: &str, path: &Path, filter: &str, verdict: &str) {
    let block = &blocks(path, filter)[0];
    assert_eq!(block["verdict"], verdict, "{title}");
    let (mut proving, mut checking) = (Duration::MAX, Duration::MAX);
    for _ in 0..ROUNDS {
        proving = proving.min(timed(|| drop(blocks(path, filter))));
        checking = checking.min(timed(|| drop(btc(&["check".as_ref(), path]))));
    }
    let (states, ratio) = (block["states"].to_string(), proving.div_duration_f64(checking));
    println!("{title:<76} {verdict:>8} {states:>7} {proving:>9.1?} {ratio:>9.1}");
}

fn blocks(path: &Path, filter: &str) -> Vec<Value> {
    let lines =
        btc(&["prove".as_ref(), path, "--format=json".as_ref(), "--filter".as_ref(), filter.as_ref()]);
    lines.lines().map(|line| serde_json::from_str(line).expect("a line of JSON")).collect()
}

fn btc(arguments: &[&Path]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_btc")).args(arguments).output().expect("btc runs");
    String::from_utf8(output.stdout).expect("it prints text")
}

fn timed(job: impl FnOnce()) -> Duration {
    let start = Instant::now();
    job();
    start.elapsed()
}
