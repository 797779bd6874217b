//! fuzzylite's library, in a process that has read the model and the rows before any timing starts.

use std::fs;

use crate::Case;
use crate::child::Child;

/// fuzzylite takes numbers within a millionth to be equal, and so drops a rule that is fainter.
pub const TOLERANCE: f64 = 1e-4;

/// Nothing if it is not installed. Its results must be `ours`.
pub fn case<const N: usize>(model: &str, rows: &[[f64; N]], ours: &[f64]) -> Option<Case<'static>> {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let path = |name: &str| folder.path().join(name);
    fs::write(path("model.fll"), model)
        .and_then(|()| fs::write(path("rows.fld"), lines(rows, " ")))
        .expect("room");
    let mut peer =
        Child::start(&["benches/peers/fuzzylite.cpp", "-lfuzzylite"], &[path("model.fll"), path("rows.fld")])
            .inspect_err(|why| {
                eprintln!("note: fuzzylite is left out, as it needs g++ and libfuzzylite-dev: {why}")
            })
            .ok()?;
    let theirs: Vec<f64> = rows.iter().map(|_| peer.answer().parse().expect("a number")).collect();
    assert_same(ours, &theirs, TOLERANCE);
    let work = move || {
        peer.ask();
        theirs.len()
    };
    Some(Case { agents: 1, implementation: "fuzzylite", work: Box::new(work) })
}

pub fn assert_same(ours: &[f64], theirs: &[f64], tolerance: f64) {
    assert_eq!(ours.len(), theirs.len());
    for (row, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
        assert!((ours - theirs).abs() <= tolerance, "row {row} gives {ours} and {theirs}");
    }
}

pub fn lines<const N: usize>(rows: &[[f64; N]], separator: &str) -> String {
    rows.iter().map(|row| row.map(|value| value.to_string()).join(separator) + "\n").collect()
}
