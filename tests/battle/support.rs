//! Soldiers placed by hand, and a scratch folder to run `btc` in.

use std::time::Duration;

use btlang::{MemoryLoader, Program};

use crate::battle::deed::Deed;
use crate::battle::leaves::{self, Tree};
use crate::battle::point::Point;
use crate::battle::soldier::{Class, Soldier, Team};
use crate::battle::turn::Turn;
use crate::battle::world::{Battle, Controller};

/// A swordsman at `x` on the field's middle line, who walks 0.05 m an update.
pub fn soldier(team: Team, x: f64) -> Soldier {
    Soldier {
        team,
        class: Class::Swordsman,
        position: Point { x, y: 10.0 },
        health: 50.0,
        stamina: 30.0,
        agility: 1.5,
        aggressiveness: 0.75,
        attack_delay: 3,
        reach: 2.0,
        seed: 0,
        ready_at: 0,
        deed: Deed::Idle,
    }
}

struct Script<'a>(&'a dyn Fn(&mut Turn));

impl Controller for Script<'_> {
    fn decide(&mut self, turn: &mut Turn<'_>, _: Duration) {
        self.0(turn);
    }

    fn dismiss(&mut self, _: &mut Turn<'_>) {}
}

/// One update, in which `script` decides for everyone.
pub fn play(battle: &mut Battle, script: impl Fn(&mut Turn)) {
    battle.update([&mut Script(&script), &mut Script(&script)]);
}

pub fn tree(text: &str) -> Tree {
    let host = leaves::host();
    let loader = MemoryLoader::new().file("tree.bt", format!("import battle\n{text}"));
    let program = Program::builder().module("battle", host.declarations()).loader(loader).load("tree.bt");
    host.link(&program.unwrap(), "main").unwrap()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
}

pub struct Folder(pub tempfile::TempDir);

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// It holds a copy of each file in `trees/`.
    pub fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/trees")).unwrap() {
            let path = entry.unwrap().path();
            if path.is_file() {
                folder.write(path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
            }
        }
        folder
    }

    /// It holds no tree, only the scenario `duel.toml`.
    pub fn with_duel() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("duel.toml", crate::experiments::DUEL);
        folder
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), contents).unwrap();
    }

    pub fn btc(&self, arguments: &str) -> Output {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_btc"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Of a command that must succeed and remark nothing.
    #[track_caller]
    pub fn stdout(&self, arguments: &str) -> String {
        let output = self.btc(arguments);
        assert_eq!((output.status, &*output.stderr), (0, ""), "{}", output.stdout);
        output.stdout
    }

    #[track_caller]
    pub fn report(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.stdout(&format!("run --format json {arguments}"))).unwrap()
    }
}
