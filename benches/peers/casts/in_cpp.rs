//! The guard through the C++ header and the static library.

use std::path::Path;
use std::process::Command;

use super::AGENTS;
use crate::Case;
use crate::child::{Child, run};

/// Each with its checksum. There are none without `g++`.
pub fn cases(tree: &str) -> Vec<(u64, Case<'static>)> {
    let cases = [("c++", "alone"), ("c++-crowd", "crowd")].map(|(name, way)| case(name, tree, way));
    cases.into_iter().collect::<Result<_, _>>().unwrap_or_else(|why| {
        eprintln!("note: C++ is left out, as it needs g++: {why}");
        Vec::new()
    })
}

fn case(implementation: &'static str, tree: &str, way: &str) -> Result<(u64, Case<'static>), String> {
    run(Command::new(env!("CARGO")).args(["build", "--quiet", "--release", "--package", "btlang-c"]))?;
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../release/libbtlang_c.a");
    let build =
        ["benches/peers/casts/guard.cpp".as_ref(), "-Ibindings/c/include".as_ref(), library.as_os_str()];
    let mut child = Child::start(&build, &[tree, way])?;
    let checksum = child.answer().parse().expect("a number");
    let work = move || child.ask().parse().expect("a number");
    Ok((checksum, Case { agents: AGENTS, implementation, work: Box::new(work) }))
}
