//! Scenario files, good and bad.

use crate::battle::point::Point;
use crate::battle::scenario::{Figures, Gain, Guard, Scenario, Start};
use crate::support::Folder;

pub const VERSION_1: &str = include_str!("scenario-v1.toml");

#[test]
fn a_file_of_version_1_keeps_its_meaning() {
    let [_, archer, magician] = Scenario::default().classes[0];
    let swordsman = Figures {
        start: Start::default(),
        health: 120.0,
        stamina: 90.0,
        damage: 18.0,
        reach: [1.0, 1.75],
        agility: [1.0, 2.0],
        aggressiveness: [0.9, 0.9],
        attack_delay: [0.5, 1.5],
        defense: Guard { reduction: 8.0, gain: Gain { health: 0.25, stamina: 3.0 } },
        running: Gain { health: 0.5, stamina: 4.0 },
        running_defense: Guard { reduction: 6.0, gain: Gain { health: 0.125, stamina: 9.0 } },
    };
    let expected = Scenario {
        updates_per_second: 20.0,
        max_updates: 3_000,
        sight: 6.0,
        field: Point { x: 12.5, y: 8.0 },
        teams: [[3, 2, 1], [0, 4, 3]],
        classes: [[swordsman, Figures { damage: 12.0, ..archer }, Figures { health: 70.0, ..magician }]; 2],
    };
    assert_eq!(Scenario::from_toml(VERSION_1).unwrap(), expected);
    assert_eq!(Scenario::from_toml("").unwrap(), Scenario::default());
}

#[test]
fn each_limit_is_allowed_and_what_is_past_it_is_pointed_at() {
    for (key, allowed, refused) in [
        ("version", "1", "0"),
        ("sight", "0", "-1"),
        ("updates_per_second", "1", "0.99"),
        ("updates_per_second", "1000", "1001"),
        ("max_updates", "1e6", "1_000_001"),
        ("max_updates", "1", "0"),
        ("max_updates", "0x10", "99999999999999999999999"),
        ("field.width", "1e6", "inf"),
        ("field.height", "1", "nan"),
        ("first_team.archers", "0", "-1"),
        ("first_team.archers", "2.0", "2.5"),
        ("second_team", "{ archers = 9980 }", "{ archers = 9981 }"),
        ("archer.health", "10", "9"),
        ("archer.damage", "0", "-0.1"),
        ("archer.reach", "0.01", "0"),
        ("archer.agility", "[2, 2]", "[2, 1.9]"),
        ("version", "2", "3"),
        ("first_team.start_x", "[0, 20]", "[0, 20.1]"),
        ("second_team.archer.start_y", "0", "-1"),
        ("soldiers.start_y", "'100%'", "'101%'"),
        ("soldiers.start_health", "60", "61"),
        ("archer.start_health", "0.01", "0"),
        ("archer.start_health", "'0.01 %'", "'0%'"),
        ("archer.start_health", "[7, '7%']", "[8, '7%']"),
        ("archer.start_stamina", "'0%'", "'nan%'"),
        ("archer.start_stamina", "80", "81"),
    ] {
        assert!(Scenario::from_toml(&format!("{key} = {allowed}")).is_ok(), "{key} = {allowed}");
        let text = format!("{key} = {refused}");
        let mistakes = Scenario::from_toml(&text).unwrap_err();
        assert_eq!(
            mistakes.iter().map(|mistake| &text[mistake.range.clone()]).collect::<Vec<_>>(),
            [refused]
        );
    }
}

#[test]
fn mistakes_are_diagnostics_that_point_into_the_file() {
    let folder = Folder::new();
    let (deep, huge) = (format!("field = {}", "[".repeat(100_000)), " ".repeat((1 << 20) + 1));
    let files: [&[u8]; 15] = [
        b"[field]\nwidht = 30\nheight = nan\n\n[archers]\ndamage = 3\n",
        b"gravity = 9.8\n",
        b"[field]\nwidth = 30\nmax_updates = 500\n",
        b"version = 3\nweather = \"rain\"\n",
        b"[first_team]\nswordsmen = 0\narchers = 0\nmagicians = 0\n\n[second_team]\narchers = 1000\n",
        b"version = \"1\"\n[archer]\nreach = \"3.5\"\n",
        b"version = 1.5\n",
        b"first_team = 30\n",
        b"[archer]\nreach = [4, 3]\nagility = [1, 2, 3]\nattack_delay = [1, \"2s\"]\n",
        b"[field]\nwidth = 12,5\n",
        b"max_updates = 1\nmax_updates = 2\n",
        b"\"\\u001b[2J\" = 1\n",
        b"# caf\xe9\n",
        deep.as_bytes(),
        huge.as_bytes(),
    ];
    let shown = files.map(|bytes| {
        folder.write("bad.toml", bytes);
        let output = folder.btc("run fuzzy.bt --scenario bad.toml");
        assert_eq!((output.status, &*output.stdout), (1, ""));
        output.stderr
    });
    insta::assert_snapshot!(shown.concat());
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let folder = Folder::new();
    let report = |bytes: &[u8]| {
        folder.write("small.toml", bytes);
        folder.report("fuzzy.bt --battles 3 --scenario small.toml")
    };
    let marked = format!("\u{feff}{}", VERSION_1.trim_end().replace('\n', "\r\n"));
    let clean = report(VERSION_1.as_bytes());
    assert_eq!(report(marked.as_bytes()), clean);
    assert_eq!(report(&marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
    assert_eq!(report(VERSION_1.replace('\n', "\r").replace(' ', "\u{a0}").as_bytes()), clean);
    assert_ne!(report(b"max_updates = 1"), clean);
}
