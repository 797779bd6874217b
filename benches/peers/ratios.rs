//! The ratios that we hold ourselves to.

use crate::Timing;

/// A workload, a number of agents and an implementation.
type Key = (&'static str, usize, &'static str);

pub fn print(timings: &[Timing]) {
    let mut goals: Vec<(Key, Key, f64)> = Vec::new();
    for cast in ["guard", "npc-closures"] {
        let ways = [("btlang", 1.75), ("btlang-crowd", 1.25), ("btlang-world", 1.25), ("btlang-batch", 1.0)];
        goals.extend(ways.map(|(way, most)| ((cast, 10_000, way), (cast, 10_000, "hand-fnptr"), most)));
    }
    goals.push((("guard", 10_000, "c++"), ("guard", 10_000, "btlang"), 1.3));
    goals.push((("guard", 10_000, "c++-crowd"), ("guard", 10_000, "btlang-world"), 1.3));
    goals.push((("town", 10_000, "btlang-world"), ("town", 10_000, "hand-fnptr"), 0.5));
    for cast in ["guard", "character"] {
        goals.push(((cast, 10_000, "btlang-2-threads"), (cast, 10_000, "btlang-world"), 0.6));
    }
    for (tree, most) in [("scan", 1.75), ("resume", 2.0), ("npc", 1.5)] {
        let ours = (tree, 10_000, "btlang");
        goals.push((ours, (tree, 10_000, "bonsai"), 0.05));
        goals.push((ours, (tree, 10_000, "hand-fnptr"), most));
        goals.push(((tree, 100_000, "btlang"), ours, 1.3));
    }
    for (table, most) in [("fuzzy18", 2.0), ("fuzzy81", 1.5)] {
        goals.push(((table, 1, "btlang"), (table, 1, "hand-inline"), most));
        goals.push(((table, 1, "btlang-batch"), (table, 1, "hand-inline"), 0.6));
    }
    goals.extend([
        (("fuzzy18", 1, "btlang"), ("fuzzy18", 1, "fuzzylite"), 1.0 / 30.0),
        (("mamdani49", 1, "btlang"), ("mamdani49", 1, "fuzzylite"), 0.05),
        (("csv-rows", 1, "btc"), ("csv-rows", 1, "fuzzylite"), 0.1),
        (("two-results", 1, "one-table"), ("two-results", 1, "two-tables"), 1.0),
        (("battle", 60, "btlang"), ("battle", 60, "hand-inline"), 1.5),
        (("battle", 10_000, "btlang"), ("battle", 60, "btlang"), 4.0),
        (("battles-on-cores", 60, "two-threads"), ("battles-on-cores", 60, "one-thread"), 0.6),
        (("npc", 10_000, "btlang-2-threads"), ("npc", 10_000, "btlang-crowd"), 0.6),
        (("npc-reload", 10_000, "reload"), ("npc-reload", 10_000, "tick"), 100.0),
    ]);
    println!();
    let find = |key: Key| {
        timings.iter().find(|timing| (timing.workload, timing.agents, timing.implementation) == key)
    };
    for (ours, other, most) in goals {
        let Some(ratio) = find(ours).zip(find(other)).map(|(ours, other)| ours.ns / other.ns) else {
            continue;
        };
        let compared = format!("{}: {} at {} / {} at {}", ours.0, ours.2, ours.1, other.2, other.1);
        let goal = (most * 1000.0).round() / 1000.0;
        println!("{compared:<70} {ratio:>7.3}  (goal {goal}){}", if ratio > most { "  missed" } else { "" });
    }
}
