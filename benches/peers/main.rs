//! The same work in btlang, in bonsai-bt, in fuzzylite and in hand-written Rust: `cargo bench --bench peers`.
//!
//! After `--`, `--json` prints one object a line, and any other word picks the workloads that contain it.
//! A second such word picks the one implementation of that name, as for a profile.

mod battles;
mod bonsai;
mod casts;
mod child;
mod controller;
mod fuzzylite;
mod hand;
mod npc;
mod ours;
mod ratios;
mod rows;
mod tables;
mod trees;

// Built from its source, since it is no part of the library's API. It needs these names.
#[path = "../../src/battle/mod.rs"]
#[allow(dead_code, unused_imports, reason = "some of it serves only the command line")]
mod battle;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use btlang::{Agent, Behavior, EventSender, Host, HostType, List, Listed, Status, borrowing, host_enum};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Each implementation is timed this often, in turn with the others, and its best is kept: noise only adds time.
const ROUNDS: usize = 9;
const SAMPLE: Duration = Duration::from_millis(15);

/// The game's own thread is one of the two, so it never sleeps.
static TWO_THREADS: LazyLock<ThreadPool> = LazyLock::new(|| {
    ThreadPoolBuilder::new().num_threads(2).use_current_thread().build().expect("two threads")
});

/// Does some work, and says how many ticks or evaluations that was.
type Work<'a> = Box<dyn FnMut() -> usize + 'a>;

type Cases = fn() -> Vec<Case<'static>>;

struct Case<'a> {
    agents: usize,
    implementation: &'static str,
    work: Work<'a>,
}

struct Timing {
    workload: &'static str,
    agents: usize,
    implementation: &'static str,
    ns: f64,
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let is_json = arguments.iter().any(|argument| argument == "--json");
    let mut words = arguments.iter().filter(|argument| !argument.starts_with("--")).map(String::as_str);
    let (filter, only) = (words.next().unwrap_or(""), words.next());
    let workloads: [(&str, Cases); 16] = [
        ("guard", casts::cases::<casts::guard::Guards<false>>),
        ("guard-halts", casts::cases::<casts::guard::Guards<true>>),
        ("npc-closures", casts::cases::<casts::Restless>),
        ("character", casts::cases::<casts::character::Characters>),
        ("thinker", casts::cases::<casts::thinker::Thinkers>),
        ("town", casts::cases::<casts::town::Town>),
        ("scan", || trees::cases(trees::Workload::Scan)),
        ("resume", || trees::cases(trees::Workload::Resume)),
        ("npc", || trees::cases(trees::Workload::Npc)),
        ("fuzzy18", tables::fuzzy18),
        ("fuzzy81", tables::fuzzy81),
        ("mamdani49", controller::mamdani49),
        ("two-results", controller::two_results),
        ("battle", battles::sizes),
        ("battles-on-cores", battles::cores),
        ("npc-reload", ours::reloads),
    ];
    let mut timings = Vec::new();
    for (workload, cases) in workloads.into_iter().filter(|(name, _)| name.contains(filter)) {
        let mut cases = cases();
        cases.retain(|case| only.is_none_or(|name| name == case.implementation));
        timings.extend(time(workload, cases).into_iter().inspect(|timing| print(timing, is_json)));
    }
    if rows::WORKLOAD.contains(filter) {
        timings.extend(rows::timings().into_iter().inspect(|timing| print(timing, is_json)));
        print_peak_memory(is_json);
    }
    if !is_json {
        ratios::print(&timings);
    }
}

fn print(&Timing { workload, agents, implementation, ns }: &Timing, is_json: bool) {
    match is_json {
        true => println!(
            r#"{{"workload":"{workload}","agents":{agents},"implementation":"{implementation}","ns":{ns:.2}}}"#
        ),
        false => println!("{workload:<17} {agents:>7}  {implementation:<16} {ns:>9.2} ns"),
    }
}

fn print_peak_memory(is_json: bool) {
    let workload = rows::WORKLOAD;
    for rows in [rows::ROWS / 10, rows::ROWS] {
        match rows::peak_memory(rows) {
            None => return eprintln!("note: peak memory is left out, as it needs GNU's `time`"),
            Some(kib) if is_json => println!(
                r#"{{"workload":"{workload}","rows":{rows},"implementation":"btc","peak_kib":{kib}}}"#
            ),
            Some(kib) => println!("{workload:<17} {rows:>7}  {:<16} {kib:>9} KiB at the peak", "btc"),
        }
    }
}

fn time(workload: &'static str, mut cases: Vec<Case>) -> Vec<Timing> {
    let mut samples = vec![Vec::new(); cases.len()];
    for _ in 0..ROUNDS {
        for (case, samples) in cases.iter_mut().zip(&mut samples) {
            // The first call refills the caches, unless it is a whole sample by itself.
            let mut start = Instant::now();
            let mut done = (case.work)();
            if start.elapsed() < SAMPLE {
                (start, done) = (Instant::now(), 0);
            }
            while start.elapsed() < SAMPLE {
                done += (case.work)();
            }
            samples.push(start.elapsed().as_nanos() as f64 / done as f64);
        }
    }
    let timing = |(case, mut samples): (&Case, Vec<f64>)| {
        samples.sort_by(f64::total_cmp);
        Timing { workload, agents: case.agents, implementation: case.implementation, ns: samples[0] }
    };
    cases.iter().zip(samples).map(timing).collect()
}
