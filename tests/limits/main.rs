//! Every limit, just under and just over, on a thread with a small stack.

mod imports;
mod loops;
mod mistakes;
mod nesting;
mod sizes;

use std::time::Duration;

use btlang::{Diagnostics, Host, MemoryLoader, Program, Status};

fn on_small_stack(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(1 << 20).spawn_scoped(scope, work).unwrap();
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    });
}

/// A program's files: `0.bt`, `1.bt` and so on.
fn load(files: Vec<String>) -> Result<Program, Diagnostics> {
    let add = |loader: MemoryLoader, (index, text)| loader.file(format!("{index}.bt"), text);
    Program::builder().loader(files.into_iter().enumerate().fold(MemoryLoader::new(), add)).load("0.bt")
}

fn assert_one_error(result: Result<Program, Diagnostics>, code: &str) {
    let errors = result.unwrap_err();
    let codes: Vec<_> = errors
        .iter()
        .filter(|error| error.severity() == btlang::Severity::Error)
        .map(|error| error.code())
        .collect();
    assert_eq!(codes, [code], "{errors}");
}

/// At `most` the program's `main` must reach the action `work`. Just past it, and far past it, it must be refused.
fn assert_limit_of_files(most: usize, far: Option<usize>, files: impl Fn(usize) -> Vec<String> + Sync) {
    on_small_stack(|| {
        run(&load(files(most)).unwrap());
        for size in [most + 1].into_iter().chain(far) {
            assert_one_error(load(files(size)), "limit");
        }
    });
}

/// The text can use `work`, `ready` and `x`.
fn assert_limit(most: usize, far: Option<usize>, text: impl Fn(usize) -> String + Sync) {
    assert_limit_of_files(most, far, |size| {
        vec![format!("action work; condition ready; input x: float\n{}", text(size))]
    });
}

fn run(program: &Program) {
    let mut host = Host::<Vec<&str>>::new();
    host.condition("ready", |_: &Vec<&str>| true);
    host.input("x", |_: &Vec<&str>| 1.0);
    host.action("work", |log: &mut Vec<&str>| {
        log.push("work");
        Status::Running
    })
    .on_halt(|log: &mut Vec<&str>| log.push("halt"));
    let behavior = host.link(program, "main").unwrap();
    let (mut agent, mut log) = (behavior.spawn(0), Vec::new());
    for _ in 0..2 {
        assert_eq!(behavior.tick(&mut agent, &mut log, Duration::ZERO), Status::Running);
    }
    behavior.halt(&mut agent, &mut log);
    assert_eq!(log, ["work", "work", "halt"]);
    program.run_tests().unwrap();
}

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}
