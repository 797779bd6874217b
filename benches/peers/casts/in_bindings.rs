//! The guard through the C++ header and through the C# package.

use std::path::Path;
use std::process::Command;

use super::AGENTS;
use crate::Case;
use crate::child::{Child, run};

/// Each with its checksum. A language is left out if its compiler is missing.
pub fn cases(tree: &str) -> Vec<(u64, Case<'static>)> {
    let in_csharp = |way| Child::start_dotnet("bindings/csharp/bench", &[tree, way]);
    let children = [
        ("c++", in_cpp(tree, "alone")),
        ("c++-crowd", in_cpp(tree, "crowd")),
        ("c#", in_csharp("alone")),
        ("c#-batch", in_csharp("batch")),
    ];
    let case = |(implementation, child): (_, Result<Child, String>)| {
        let mut child =
            child.inspect_err(|why| eprintln!("note: {implementation} is left out: {why}")).ok()?;
        let checksum = child.answer().parse().expect("a number");
        let work = move || child.ask().parse().expect("a number");
        Some((checksum, Case { agents: AGENTS, implementation, work: Box::new(work) }))
    };
    children.into_iter().filter_map(case).collect()
}

fn in_cpp(tree: &str, way: &str) -> Result<Child, String> {
    run(Command::new(env!("CARGO")).args(["build", "--quiet", "--release", "--package", "btlang-c"]))?;
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../release/libbtlang_c.a");
    let build =
        ["benches/peers/casts/guard.cpp".as_ref(), "-Ibindings/c/include".as_ref(), library.as_os_str()];
    Child::start(&build, &[tree, way])
}
