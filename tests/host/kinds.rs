//! Agents and variables are known by their files.

use std::time::Duration;

use btlang::{Behavior, Host, MemoryLoader, Program, ProgramBuilder, Reload, RestoreError, SavedAgent};

use crate::Log;

fn link(programs: ProgramBuilder, path: impl AsRef<std::path::Path>) -> Behavior<Log> {
    let mut host = Host::<Log>::new();
    host.action("say", |log: &mut Log, number: i64| log.push(number.to_string()));
    host.link(&programs.load(path).unwrap(), "main").unwrap()
}

/// Each of these files has a `count` of its own, which starts at 0.
const COUNTERS: [(&str, &str); 4] = [("a", "a.bt"), ("b", "lib/b.bt"), ("c", "c.bt"), ("d", "other/b.bt")];

fn counters(imports: &str, body: &str) -> ProgramBuilder<'static> {
    let (mut files, mut main) = (MemoryLoader::new(), String::new());
    for letter in imports.split(' ') {
        let (_, path) = COUNTERS.iter().find(|(own, _)| *own == letter).unwrap();
        let text = format!(
            "action say(n: int)\nvar count = 0\ntree add_{letter}(n: int) {{ count += n; say(count) }}"
        );
        files = files.file(path, text);
        main += &format!("import \"{path}\"\n");
    }
    Program::builder().loader(files.file("main.bt", format!("{main}tree main {{ {body} }}")))
}

fn said(behavior: &Behavior<Log>, mut agent: btlang::Agent) -> String {
    let mut log = Log::new();
    behavior.tick(&mut agent, &mut log, Duration::ZERO);
    log.join(" ")
}

#[test]
fn variables_of_one_name_stay_with_their_files() {
    let old = link(counters("a b", "add_a(1); add_b(2)"), "main.bt");
    let mut agent = old.spawn(0);
    old.tick(&mut agent, &mut Log::new(), Duration::ZERO);
    for (programs, expected, dropped) in [
        (counters("b a", "add_a(0); add_b(0)"), "1 2", ""),
        (counters("c d a b", "add_a(0); add_b(0); add_c(0); add_d(0)"), "1 2 0 0", ""),
        (counters("c b", "add_c(0); add_b(0)"), "0 2", "count in a.bt"),
        (counters("c b", "add_c(0); add_b(0)").renamed("a.bt", "c.bt"), "1 2", ""),
    ] {
        let (new, mut reloaded) = (link(programs, "main.bt"), agent.clone());
        let restored = new.restore(&old.save(&agent)).unwrap();
        let report = Reload::new(&old, &new).apply(&mut reloaded, &mut Log::new());
        assert_eq!([said(&new, restored.agent), said(&new, reloaded)], [expected; 2]);
        assert_eq!([restored.dropped_variables.concat(), report.dropped_variables.concat()], [dropped; 2]);
    }
}

/// The sample is of `counters("a b d", "add_a(1); add_b(2); add_d(4); do { wait } finally { say(1) }")`.
#[test]
fn a_version_1_save_finds_its_variables_and_reports_the_cleanup_that_it_lacks() {
    let saved = SavedAgent::from_bytes(include_bytes!("../formats/version-1-imports.agent")).unwrap();
    for imports in ["a b d", "b a d"] {
        let new = link(counters(imports, "add_a(0); add_b(0); add_d(0)"), "main.bt");
        let restored = new.restore(&saved).unwrap();
        assert_eq!((restored.lost_cleanups, said(&new, restored.agent)), (1, "1 2 4".into()), "{imports}");
    }
    for (seat, lost) in [(1, 0), (2, 1)] {
        let body = format!("add_a(1); add_b(2); add_d(4); do {{ wait }} finally {{ say({seat}) }}");
        let restored = link(counters("a b d", &body), "main.bt").restore(&saved).unwrap();
        assert_eq!((restored.restarted, restored.lost_cleanups), (0, lost));
    }
}

#[test]
fn a_save_of_another_file_is_refused_unless_that_was_renamed() {
    let restore = |from: &str, to: &str, renames: &[(&str, &str)]| {
        let programs = |path| {
            Program::builder().loader(MemoryLoader::new().file(path, "var gold = 0\ntree main { wait }"))
        };
        let old = link(programs(from), from);
        let new =
            link(renames.iter().fold(programs(to), |programs, (old, new)| programs.renamed(old, new)), to);
        new.restore(&old.save(&old.spawn(0))).map(|restored| restored.dropped_variables.len())
    };
    for (from, to) in [
        ("wolf.bt", "shopkeeper.bt"),
        ("wolf/ai.bt", "shop/ai.bt"),
        ("/game/wolf/main.bt", "/game/shop/main.bt"),
    ] {
        assert!(
            matches!(restore(from, to, &[]), Err(RestoreError::OtherFile { file, .. }) if from.ends_with(&file))
        );
        assert_eq!(restore(from, to, &[(from, to)]), Ok(0));
        assert_eq!(restore(from, to, &[("pup.bt", to), (from, "pup.bt")]), Ok(0));
        assert!(restore(from, to, &[(from, "pup.bt"), (to, from)]).is_err());
    }
    for (from, to) in [
        ("ai/wolf.bt", "./wolf.bt"),
        ("/home/a/wolf.bt", "/opt/b/wolf.bt"),
        ("../ai/wolf.bt", "/opt/ai/wolf.bt"),
    ] {
        assert_eq!(restore(from, to, &[]), Ok(0), "{from}");
    }
}

#[test]
fn a_save_does_not_depend_on_where_the_game_is() {
    let save = || {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("ai")).unwrap();
        std::fs::write(folder.path().join("pack.bt"), "var size = 3").unwrap();
        std::fs::write(folder.path().join("ai/wolf.bt"), "import \"../pack.bt\"\ntree main { wait }")
            .unwrap();
        let behavior = link(Program::builder(), folder.path().join("ai/wolf.bt"));
        behavior.save(&behavior.spawn(0))
    };
    assert_eq!(save(), save());
}

/// Each import as it is spelled, with its path and the number that its `count` starts at.
fn counting(first: &str, imports: &[(&str, &str, i64)]) -> ProgramBuilder<'static> {
    let (mut files, mut text, mut calls) = (MemoryLoader::new(), String::new(), String::new());
    for (index, (spelled, path, count)) in imports.iter().enumerate() {
        files = files.file(
            path,
            format!("action say(n: int)\nvar count = {count}\ntree tell{index} {{ say(count) }}"),
        );
        text += &format!("import \"{spelled}\"\n");
        calls += &format!("tell{index}; ");
    }
    Program::builder().loader(files.file(first, format!("{text}tree main {{ {calls} }}")))
}

#[test]
fn variables_follow_renames_and_nothing_else() {
    let moved = |old: &Behavior<Log>, new: &Behavior<Log>| {
        said(new, new.restore(&old.save(&old.spawn(0))).unwrap().agent)
    };
    let old = link(
        counting("ai/wolf.bt", &[("stats.bt", "ai/stats.bt", 1), ("../stats.bt", "stats.bt", 2)]),
        "ai/wolf.bt",
    );

    let first_file_moves =
        counting("wolf.bt", &[("ai/stats.bt", "ai/stats.bt", 0), ("stats.bt", "stats.bt", 0)]);
    assert_eq!(moved(&old, &link(first_file_moves.renamed("ai/wolf.bt", "wolf.bt"), "wolf.bt")), "1 2");

    let old = link(counting("wolf.bt", &[("stats.bt", "stats.bt", 1)]), "wolf.bt");
    let name_is_reused = |kills, stats| {
        let programs =
            counting("wolf.bt", &[("kills.bt", "kills.bt", kills), ("stats.bt", "stats.bt", stats)]);
        link(programs.renamed("stats.bt", "kills.bt"), "wolf.bt")
    };
    assert_eq!(moved(&old, &name_is_reused(0, 0)), "1 0");
    assert_eq!(moved(&name_is_reused(3, 4), &name_is_reused(0, 0)), "3 4");
    assert_eq!(
        moved(&old, &link(counting("wolf.bt", &[("shop/stats.bt", "shop/stats.bt", 0)]), "wolf.bt")),
        "0"
    );
}
