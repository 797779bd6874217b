//! Scenarios that say how soldiers start, and give each team its own figures.

use crate::battle::fight;
use crate::battle::point::Point;
use crate::battle::scenario::Amount::{Percent, Plain};
use crate::battle::scenario::Scenario;
use crate::battle::soldier::{Soldier, Team};
use crate::battle::world::{Battle, Outcome};
use crate::page::recording;
use crate::support::{Folder, assert_near, tree};

const VERSION_2: &str = include_str!("scenario-v2.toml");

pub const DUEL: &str = "max_updates = 900
first_team = { swordsmen = 1, archers = 0, magicians = 0, start_x = 9 }
second_team = { swordsmen = 1, archers = 0, magicians = 0, start_x = 10 }
[soldiers]
start_y = 10
";

fn scenario(text: &str) -> Scenario {
    Scenario::from_toml(text).unwrap()
}

#[test]
fn a_file_of_version_2_keeps_its_meaning() {
    let (field, teams) = (Point { x: 40.0, y: 10.0 }, [[2, 2, 0], [1, 1, 1]]);
    let mut expected = Scenario { sight: 5.0, field, teams, ..Scenario::default() };
    for figures in expected.classes.as_flattened_mut() {
        figures.start.y = [Percent(25.0), Percent(75.0)];
        figures.start.stamina = [Plain(0.0), Percent(50.0)];
        figures.agility = [2.0; 2];
    }
    let [first, second] = &mut expected.classes;
    for figures in first.iter_mut() {
        (figures.start.x, figures.start.health) = ([Plain(4.0), Plain(8.0)], [Percent(100.0); 2]);
        (figures.damage, figures.defense.reduction) = (16.0, 1.0);
    }
    (first[1].start.x, first[1].start.health) = ([Plain(0.0); 2], [Plain(20.0), Plain(30.0)]);
    (first[1].health, first[1].defense.gain.health) = (40.0, 0.5);
    for figures in second.iter_mut() {
        (figures.start.x, figures.start.health) = ([Percent(80.0), Plain(40.0)], [Percent(50.0); 2]);
    }
    second[1].damage = 12.0;
    assert_eq!(scenario(VERSION_2), expected);
    assert_eq!(scenario(&VERSION_2.replace("version = 2", "")), expected);
}

#[test]
fn soldiers_start_as_the_file_says() {
    let scenario = scenario(VERSION_2);
    for seed in 0..20 {
        let battle = Battle::new(&scenario, seed);
        let [swordsman, _, archer, _, second @ ..] = battle.soldiers() else { panic!() };
        assert!((4.0..=8.0).contains(&swordsman.position.x) && swordsman.health == 150.0);
        assert!(archer.position.x == 0.0 && (20.0..=30.0).contains(&archer.health) && archer.stamina <= 40.0);
        assert_eq!(second.iter().map(|soldier| soldier.health).collect::<Vec<_>>(), [75.0, 50.0, 30.0]);
        assert!(second.iter().all(|soldier| (32.0..=40.0).contains(&soldier.position.x)));
        assert!(battle.soldiers().iter().all(|soldier| (2.5..=7.5).contains(&soldier.position.y)));
    }
}

#[test]
fn fixing_one_figure_leaves_the_other_draws_as_they_were() {
    let (paper, healthy) = (Scenario::default(), scenario("soldiers.start_health = '100%'"));
    let healed = |soldier: &Soldier| Soldier { health: paper.figures(soldier).health, ..soldier.clone() };
    let expected: Vec<Soldier> = Battle::new(&paper, 5).soldiers().iter().map(healed).collect();
    assert_eq!(Battle::new(&healthy, 5).soldiers(), expected);
}

#[test]
fn the_order_of_the_tables_changes_nothing() {
    let mut tables = [("soldiers", 11), ("archer", 12), ("first_team", 13), ("first_team.archer", 14)]
        .map(|(name, health)| format!("[{name}]\nstart_health = {health}\n"));
    for _ in 0..4 {
        tables.rotate_left(1);
        for text in [tables.concat(), tables.iter().rev().cloned().collect()] {
            let health = scenario(&text).classes.map(|team| team.map(|figures| figures.start.health[0]));
            assert_eq!(
                health,
                [[13.0, 14.0, 13.0], [11.0, 12.0, 11.0]].map(|team| team.map(Plain)),
                "{text}"
            );
        }
    }
}

#[test]
fn a_start_must_suit_only_the_soldiers_that_get_it() {
    let health = "soldiers.start_health = 100\n";
    assert!(Scenario::from_toml(health).is_err());
    for rest in [
        "magician.start_health = 60",
        "magician.health = 100",
        "first_team.magicians = 0\nsecond_team.magicians = 0",
    ] {
        assert!(Scenario::from_toml(&format!("{health}{rest}")).is_ok(), "{rest}");
    }
}

#[test]
fn the_rules_and_the_leaves_use_the_figures_of_a_soldiers_own_team() {
    let duel = DUEL.replace("start_x = 9", "start_x = 9, health = 200, stamina = 50, damage = 40");
    let mut scenario = scenario(&format!("{duel}start_health = '100%'\nstart_stamina = '100%'"));
    scenario.classes[1][0].defense.reduction = 4.0;
    let strikes = tree("tree main { max_health == 200; max_stamina == 50; strike(nearest_enemy) }");
    let defends = tree("tree main { max_health == 150; max_stamina == 100; defend }");
    assert_eq!(fight(&scenario, [&strikes, &defends], 0).outcome(), Some(Outcome::Won(Team::First)));
    scenario.max_updates = 1;
    assert_near(fight(&scenario, [&strikes, &defends], 0).soldiers()[1].health, 150.0 - 40.0 + 4.0 + 0.1);
}

#[test]
fn the_replay_has_each_teams_own_maximums() {
    let folder = Folder::new();
    folder.write("duel.toml", DUEL.replace("start_x = 10", "start_x = 10, health = 33, stamina = 22"));
    let page = recording(&folder.btc("run fuzzy.bt --scenario duel.toml --replay -").stdout);
    let most = [0, 1].map(|index| page["battle"]["soldiers"][index]["most"].to_string());
    assert_eq!(most, ["[150.0,100.0]", "[33.0,22.0]"]);
}

#[test]
fn version_1_has_none_of_the_new_keys() {
    for key in ["soldiers.damage", "archer.start_x", "first_team.damage", "second_team.archer.damage"] {
        assert!(Scenario::from_toml(&format!("version = 2\n{key} = 5")).is_ok(), "{key}");
        let mistakes = Scenario::from_toml(&format!("version = 1\n{key} = 5")).unwrap_err();
        assert!(mistakes.len() == 1 && mistakes[0].message.contains("needs version 2"), "{mistakes:?}");
    }
}

#[test]
fn mistakes_point_into_the_file() {
    let folder = Folder::new();
    let shown = [
        "start_health = 5",
        "[soldiers]\nstart_health = 100%",
        "[soldiers]\nstart_health = 100\nstart_x = [5, 25]",
        "[second_team]\nstart_stamina = 50\narcher.stamina = 40",
        "[archer]\nstart_health = [50, \"20%\"]",
        "[archer]\nstart_health = \"full\"\nstart_stamina = [\"90%\", \"10%\"]",
        "[first_team]\narcher = 3\n[first_team.magicians]\nhealth = 20",
        "version = 1\n[first_team]\nstart_x = 1\ndamage = 2",
    ]
    .map(|text| {
        folder.write("bad.toml", text);
        let output = folder.btc("run fuzzy.bt --scenario bad.toml");
        assert_eq!((output.status, &*output.stdout), (1, ""));
        output.stderr
    });
    insta::assert_snapshot!(shown.concat());
}
