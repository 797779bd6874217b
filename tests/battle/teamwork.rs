//! Lists of those in sight, calls, and news of hits.

use crate::battle::deed::Deed;
use crate::battle::leaves::Tree;
use crate::battle::scenario::Scenario;
use crate::battle::soldier::SoldierId;
use crate::battle::soldier::Team::{self, First, Second};
use crate::battle::squad::Squad;
use crate::battle::world::{Battle, Controller};
use crate::support::{Folder, soldier, tree};

/// Everyone's deeds in each of so many updates.
fn deeds(places: &[(Team, f64)], trees: [&Tree; 2], updates: usize) -> Vec<Vec<Deed>> {
    let scenario = Scenario::default();
    let mut battle = Battle::between(&scenario, places.iter().map(|&(team, x)| soldier(team, x)).collect());
    let mut squads = Team::BOTH.map(|team| Squad::new(trees[team.index()], &battle, team));
    let update = |_| {
        battle.update(squads.each_mut().map(|squad| squad as &mut dyn Controller));
        battle.soldiers().iter().map(|soldier| soldier.deed).collect()
    };
    (0..updates).map(update).collect()
}

fn runs_from(index: u32) -> Deed {
    Deed::Retreat { from: SoldierId(index), guarded: false }
}

#[test]
fn the_lists_are_nearest_first_and_follow_the_field() {
    // It runs from the farthest enemy in sight, who is then out of sight.
    let wary = tree(
        "tree main { count(allies_in_sight) == 1; retreat(enemies_in_sight[count(enemies_in_sight) - 1]) }",
    );
    let places = [(First, 5.0), (First, 0.0), (Second, 11.0), (Second, 8.0), (Second, 11.5)];
    let deeds = deeds(&places, [&wary, &tree("tree main { wait }")], 2);
    assert_eq!([deeds[0][0], deeds[1][0], deeds[1][1]], [runs_from(2), runs_from(3), Deed::Idle]);
}

#[test]
fn a_hit_is_heard_of_once_in_the_next_update() {
    let victim = tree(
        "tree main { priority { on was_hit(by, damage) { damage == 15 - 7; timeout 0s { retreat(by) } }; defend } }",
    );
    let attacker = tree("tree main { strike(nearest_enemy); wait }");
    let deeds = deeds(&[(First, 5.0), (First, 4.5), (Second, 6.0)], [&victim, &attacker], 4);
    let of = |index: usize| deeds.iter().map(|deeds| deeds[index]).collect::<Vec<_>>();
    assert_eq!(of(0), [Deed::Defend, runs_from(2), Deed::Defend, Deed::Defend]);
    assert_eq!(of(1), [Deed::Defend; 4]);
}

#[test]
fn a_call_is_no_deed_and_reaches_only_the_allies_in_sight() {
    let both = tree(
        "tree main { priority {
           on ally_called(ally, enemy) { distance(ally) == 3; retreat(enemy) }
           while distance(nearest_enemy) == 4 { invert { call_allies(nearest_ally) }; call_allies(nearest_enemy); defend }
         } }",
    );
    let deeds = deeds(&[(First, 2.0), (First, 5.0), (First, 19.0), (Second, 9.0)], [&both, &both], 2);
    assert_eq!(deeds[0], [Deed::Idle, Deed::Defend, Deed::Idle, Deed::Defend]);
    assert_eq!(deeds[1], [runs_from(3), Deed::Defend, Deed::Idle, Deed::Defend]);
}

#[test]
fn a_recorded_battle_carries_the_same_news() {
    let folder = Folder::new();
    folder.write(
        "small.toml",
        "max_updates = 400\nsight = 9\n[first_team]\nswordsmen = 0\n[second_team]\narchers = 0",
    );
    let report = |more: &str| folder.report(&format!("squad.bt --scenario small.toml {more}"));
    assert_eq!(report("--battles 1"), report("--replay page.html"));
    assert_ne!(report("--battles 1"), report("--battles 1 --set gives_cover=false"));
}

#[test]
fn a_tree_that_had_these_names_keeps_them() {
    let folder = Folder::new();
    folder.write("far.bt", "import battle\nlet enemies_in_sight = enemies > 0\ntree call_allies { defend }");
    folder.write("near.bt", "import far\nenum Cause { was_hit, other }\nconst ally_called = 3");
    let old = "import battle\nimport near\nvar cause = was_hit
tree main { enemies_in_sight and ally_called == 3 and cause != other; call_allies }";
    folder.write("old.bt", old);
    assert_eq!(folder.report("old.bt --battles 1")["teams"][0]["behaviors"]["defense"], 1.0);

    let leaves = "import battle\nimport kiting\ninput allies_in_sight: int\naction call_allies
test \"its own\" { run sequence { allies_in_sight == 0; call_allies }; tick -> success [call_allies] }";
    folder.write("leaves.bt", leaves);
    folder.write("new.bt", "import kiting\ntest \"the battle's\" { expect count(allies_in_sight) == 0 }");
    assert_eq!(folder.stdout("test leaves.bt new.bt"), "2 passed, 0 failed\n");
}
