//! Runs `btc prove` on many programs at once, and `btc test` on its counterexamples.
//!
//! `BTC` can name another build of the tool, such as a faster one.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value as Json;

use super::case::{Case, Family};

/// For each case, its verdict or its first error. It fails if a counterexample does not hold up.
pub fn prove(cases: &[Case]) -> Result<Vec<Json>, String> {
    let folder = tempfile::tempdir().unwrap();
    let (programs, tests) = (folder.path().join("programs"), folder.path().join("tests"));
    fs::create_dir(&programs).unwrap();
    let name = |index| format!("case{index}");
    for (index, case) in cases.iter().enumerate() {
        fs::write(programs.join(name(index) + ".bt"), case.text(&name(index))).unwrap();
    }
    let mut command = btc();
    command.args(["prove", "--format", "json", "--tests"]).args([&tests, &programs]);
    if cases[0].family != Family::Finite {
        command.args(["--steps", "20000000"]);
    }
    let output = command.output().unwrap();
    let lines = str::from_utf8(&output.stdout).unwrap().lines();
    let lines: Vec<Json> = lines.map(|line| serde_json::from_str(line).expect(line)).collect();
    let report = |index| {
        let is_own = |line: &&Json| Path::new(line["file"].as_str().unwrap()).ends_with(name(index) + ".bt");
        let mut own = lines.iter().filter(is_own);
        let report = own.find(|line| line["verdict"].is_string() || line["severity"] == "error");
        report.cloned().ok_or_else(|| format!("no verdict: {}", text(&output)))
    };
    let reports: Vec<Json> = (0..cases.len()).map(report).collect::<Result<_, _>>()?;
    let all_hold = reports.iter().all(|report| report["verdict"] == "holds");
    if output.status.code() != Some((!all_hold).into()) {
        return Err(format!("it ended with {}", output.status));
    }
    match reports.iter().filter(|report| report["ticks"].is_u64()).count() {
        0 => {}
        count => all_fail_at_their_ends(&tests, count)?,
    }
    Ok(reports)
}

fn all_fail_at_their_ends(tests: &Path, count: usize) -> Result<(), String> {
    let said = text(&btc().arg("test").arg(tests).output().unwrap());
    for file in fs::read_dir(tests).unwrap().map(Result::unwrap) {
        let test = fs::read_to_string(file.path()).unwrap();
        let is_step = |line: &str| line.trim().starts_with(char::is_alphabetic);
        let (index, step) = test.lines().enumerate().filter(|(_, line)| is_step(line)).last().unwrap();
        let place = format!("{}:{}:", file.file_name().display(), index + 1);
        if !step.trim().starts_with("expect") || !said.contains(&place) {
            return Err(format!("this does not fail at a last `expect`:\n{test}"));
        }
    }
    let total = format!("0 passed, {count} failed");
    said.lines().any(|line| line == total).then_some(()).ok_or(format!("not {total}:\n{said}"))
}

fn btc() -> Command {
    Command::new(std::env::var_os("BTC").unwrap_or(env!("CARGO_BIN_EXE_btc").into()))
}

fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&*output.stderr, &output.stdout].concat()).into_owned()
}
