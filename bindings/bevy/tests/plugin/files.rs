//! Files on a disk, which change while the game runs.

use bevy::prelude::*;
use btlang_bevy::btlang::Program;
use btlang_bevy::{Agent, BtFile, Reloaded};

use crate::game::{Game, Said};

fn says(word: &str) -> String {
    format!("import game; import std; tree greet {{ say(\"{word}\") }}")
}

fn game(files: &[(&str, &str)]) -> Game {
    let mut game = Game::new(files);
    game.app.add_observer(|it: On<Reloaded>, mut said: ResMut<Said>| {
        said.0.push(format!("restarted {}", it.report.restarted));
    });
    game
}

#[test]
fn an_edit_keeps_what_runs_and_halts_what_is_gone() {
    let mut game = game(&[("a.bt", "import game; tree main { say(\"begins\"); work }")]);
    game.cast("Ann", Agent::new(game.load("a.bt")));
    assert_eq!(game.tick(), ["Ann begins"]);

    game.write("a.bt", "import game; tree main { say(\"begins\"); work; wait }");
    assert_eq!([game.wait_for_words(), game.tick()].concat(), ["restarted 0"]);
    game.write("a.bt", "import game; tree main { say(\"begins\"); wait }");
    assert_eq!([game.wait_for_words(), game.tick()].concat(), ["Ann halts", "restarted 1", "Ann begins"]);
    assert_eq!(game.log(), "");
}

#[test]
fn imports_are_followed_through_folders_and_modules() {
    let mut game = game(&[
        ("ai/guards/a.bt", "import \"../lib/middle.bt\"; tree main { middle }"),
        ("ai/lib/middle.bt", "import manners; tree middle { greet }"),
        ("manners.bt", &says("nods")),
        ("game.bt", "the host's own module hides this"),
    ]);
    game.cast("Ann", Agent::new(game.load("ai/guards/a.bt")));
    assert_eq!(game.tick(), ["Ann nods"]);
    game.write("manners.bt", says("bows"));
    assert_eq!([game.wait_for_words(), game.tick()].concat(), ["restarted 0", "Ann bows"]);
}

#[test]
fn files_may_import_each_other() {
    let (a, b) = ("import \"b.bt\"; tree main { greet }", format!("import \"a.bt\"; {}", says("nods")));
    let mut game = game(&[("a.bt", a), ("b.bt", &b)]);
    game.cast("Ann", Agent::new(game.load("a.bt")));
    let _both = game.load("b.bt");
    game.write("b.bt", b.replace("nods", "bows"));
    assert_eq!([game.wait_for_words(), game.tick()].concat(), ["restarted 0", "Ann bows"]);
}

#[test]
fn after_a_broken_edit_old_and_new_agents_run_the_last_good_program() {
    let mut game = game(&[("a.bt", "import \"lib.bt\"; tree main { greet }"), ("lib.bt", &says("nods"))]);
    game.cast("Ann", Agent::new(game.load("a.bt")));
    game.write("lib.bt", says("bows").replace("say", "sai"));
    assert_eq!(game.wait_for_words(), ["unknown-name in lib.bt"]);
    game.cast("Bob", Agent::new(game.load("a.bt")));
    assert_eq!([game.tick(), game.tick()].concat(), ["Ann nods", "Bob nods", "Ann nods", "Bob nods"]);
    assert_eq!(game.log().matches("did you mean `say`?").count(), 1, "{}", game.log());

    game.write("lib.bt", says("bows"));
    assert_eq!(game.wait_for_words(), ["restarted 0"; 2]);
    assert_eq!(game.tick(), ["Ann bows", "Bob bows"]);
}

#[test]
fn one_whose_import_is_missing_and_then_broken_starts_when_that_is_mended() {
    let mut game = game(&[("a.bt", "import \"lib.bt\"; tree main { greet }")]);
    let agent = Agent::new(game.load("a.bt"));
    let ann = game.world().spawn((Name::new("Ann"), agent)).id();
    assert_eq!(game.wait_for_words(), ["import in a.bt"]);
    game.write("lib.bt", "tree greet {");
    assert_eq!(game.wait_for_words(), ["syntax in lib.bt"]);
    game.write("lib.bt", says("nods"));
    game.wait_until(|game| game.agent(ann).has_started());
    assert_eq!(game.tick(), ["Ann nods"]);
}

#[test]
fn an_import_cannot_leave_the_assets() {
    let mut game = game(&[("../secret.bt", "tree greet { wait }")]);
    let absolute = game.folder.path().join("secret.bt");
    for (file, path) in [("a.bt", "../secret.bt"), ("b.bt", absolute.to_str().unwrap())] {
        game.write(file, format!("import {path:?}; tree main {{ greet }}"));
        let agent = Agent::new(game.load(file));
        game.world().spawn(agent);
        assert_eq!(game.wait_for_words(), [format!("import in {file}")]);
    }
    assert_eq!(game.log().matches("it is outside the assets' folder").count(), 2, "{}", game.log());
}

#[test]
fn a_file_as_windows_saves_it_is_the_same() {
    let text = format!("\u{feff}{}\r\ntree main {{ greet }}\r\n", says("grüßt"));
    let mut game = game(&[]);
    game.write("a.bt", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    game.cast("Ann", Agent::new(game.load("a.bt")));
    assert_eq!(game.tick(), ["Ann grüßt"]);
}

#[test]
fn a_file_gives_tables_and_is_unloaded_with_its_last_agent() {
    let table = "scale Heat 0 .. 40 { cold, hot }
        rules fan(heat: Heat) -> float { if heat is cold then 0; if heat is hot then 100 }";
    let mut game = game(&[("a.bt", "import \"fan.bt\"; tree main { fan(3) > 1 }"), ("fan.bt", table)]);
    let file = game.load("a.bt");
    let (id, ann) = (file.id(), game.cast("Ann", Agent::new(file)));
    let checked =
        game.world().resource::<Assets<BtFile>>().get(id).unwrap().check(Program::builder()).unwrap();
    for program in [&checked, game.agent(ann).program().unwrap()] {
        assert_eq!(program.table::<(f64,), f64>("fan").unwrap().evaluate((10.0,)), 25.0);
    }
    game.world().despawn(ann);
    game.wait_until(|game| game.world().resource::<Assets<BtFile>>().is_empty());
}
