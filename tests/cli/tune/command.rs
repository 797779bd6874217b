//! `--command`

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::Folder;

const FILE: &str = "setting x = 1 in 0 .. 9 // it is best at 6\n";

/// Its own arguments are the judge's script, the candidate and the seed.
fn folder(script: &str) -> Folder {
    Folder::with(&[("a.bt", FILE), ("judge.sh", &format!("BTC='{}'\n{script}\n", env!("CARGO_BIN_EXE_btc")))])
}

const NEAR_SIX: &str = r#"echo "seed $2"; "$BTC" eval "$1" "0 - abs(x - 6)"; echo done"#;

fn wait_until(mut holds: impl FnMut() -> bool) {
    assert!(
        (0..3_000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(20)), false).1),
        "waited in vain"
    );
}

#[test]
fn a_program_judges_and_its_own_arguments_stay_text() {
    let folder = folder(&format!("printf '%s|%s' \"$1\" \"$2\" > seen; shift 2\n{NEAR_SIX}"));
    let report = folder.tuned("a.bt --budget 100 --command sh judge.sh '$(touch no); *' --seed");
    assert_eq!(folder.read("out.bt"), FILE.replace("= 1", "= 6"));
    assert_eq!(
        (&report["measures"][0]["before"]["value"], &report["gain"]["value"]),
        (&(-5.0).into(), &5.0.into())
    );
    assert_eq!(folder.read("seen"), "$(touch no); *|--seed");
    assert_eq!(folder.names(), ["a.bt", "judge.sh", "out.bt", "seen"]);
}

#[test]
fn imports_are_found_from_another_folder_and_an_imported_setting_gets_a_set_line() {
    let folder = folder(NEAR_SIX);
    folder.write("ai/game.bt", FILE);
    folder.write("ai/lib/rest.bt", "tree rest { wait }");
    folder
        .write("ai/guard.bt", "import game\r\nimport \"lib/rest.bt\" // naps\r\n\r\ntree main { rest }\r\n");
    folder.tuned("ai/guard.bt -o ai/near.bt --budget 100 --command sh judge.sh");
    assert_eq!(
        folder.read("ai/near.bt"),
        folder.read("ai/guard.bt").replace("naps\r\n", "naps\r\nset x = 6\r\n")
    );
    folder.tuned("ai/guard.bt -o far.bt --budget 100 --command sh judge.sh");
    assert!(
        folder
            .read("far.bt")
            .starts_with("import \"ai/game.bt\"\r\nimport \"ai/lib/rest.bt\" // naps\r\nset x = 6\r\n")
    );
}

#[test]
fn a_file_is_tuned_in_place_and_keeps_its_encoding() {
    let folder = folder(NEAR_SIX);
    let utf16 =
        |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    std::fs::write(folder.path("a.bt"), utf16(FILE)).unwrap();
    folder.tuned("a.bt -o a.bt --budget 100 --command sh judge.sh");
    assert_eq!(std::fs::read(folder.path("a.bt")).unwrap(), utf16(&FILE.replace("= 1", "= 6")));
}

#[test]
fn an_edit_that_is_saved_during_the_search_is_not_lost() {
    let folder = folder(&format!("echo '// mine' > a.bt\n{NEAR_SIX}"));
    let outcome = folder.tune("a.bt -o a.bt --force --budget 100 --command sh judge.sh");
    assert!(outcome.status == 1 && outcome.err.contains("has changed during the search"), "{outcome:?}");
    assert_eq!(folder.read("a.bt"), "// mine\n");
    assert_eq!(folder.read(outcome.err.rsplit('`').nth(1).unwrap()), FILE.replace("= 1", "= 6"));
}

#[test]
fn a_judge_that_fails_is_reported_and_the_output_is_untouched() {
    for (script, words) in [
        (
            "echo 1; echo 'no such level' >&2; exit 3",
            &["exit status: 3", "no such level", "the file as it is"][..],
        ),
        ("echo all is well", &["printed no number", "all is well"]),
        ("echo 5; echo nan", &["`nan`"]),
        ("kill -9 $$", &["SIGKILL"]),
        ("sleep 600", &["took more than 1 s", "`--timeout`"]),
        ("head -c 70000000 /dev/zero; sleep 600", &["was stopped"]),
        ("grep -q 'x = 1 ' \"$1\" && echo 1", &["a candidate with:\n  setting x = "]),
    ] {
        let folder = folder(script);
        folder.write("out.bt", "// old");
        let timeout = if script.contains("sleep") { 1 } else { 60 };
        folder.refuses_to_tune(&format!("a.bt --force --timeout {timeout} --command sh judge.sh"), 1, words);
        assert_eq!(folder.read("out.bt"), "// old");
    }
    folder("").refuses_to_tune(
        "a.bt --command 'sh judge.sh'",
        1,
        &["cannot run the judge `sh judge.sh`", "no shell"],
    );
}

#[test]
fn with_no_clear_gain_the_file_stays_as_it_is() {
    let folder = folder("echo \"$2\" | cat - \"$1\" | cksum | cut -d' ' -f1");
    let outcome = folder.tune("a.bt --budget 100 --command sh judge.sh");
    assert!(outcome.status == 0 && outcome.out.contains("no clear gain"), "{outcome:?}");
    assert_eq!(folder.read("out.bt"), FILE);
}

#[test]
fn ctrl_c_writes_the_best_so_far_and_stops_all_that_the_judge_has_started() {
    let stall = "echo >> runs\nif [ $(wc -l < runs) -gt 70 ]; then sleep 600 & echo $! > pid.new; mv pid.new pid; wait; fi";
    let folder = folder(&format!("{stall}\n{NEAR_SIX}"));
    let arguments =
        ["tune", "a.bt", "-o", "out.bt", "--jobs", "1", "--budget", "300", "--command", "sh", "judge.sh"];
    let child = folder.command(&arguments).stdout(Stdio::piped()).spawn().unwrap();
    wait_until(|| folder.path("pid").exists());
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(2));
    assert!(String::from_utf8_lossy(&output.stdout).contains("It is not measured"), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("in 70 runs"), "{output:?}");
    assert_eq!(folder.read("out.bt"), FILE.replace("= 1", "= 6"));
    assert_eq!(folder.names(), ["a.bt", "judge.sh", "out.bt", "pid", "runs"]);
    #[cfg(target_os = "linux")]
    wait_until(|| {
        std::fs::read(format!("/proc/{}/cmdline", folder.read("pid").trim())).unwrap_or_default().is_empty()
    });
}
