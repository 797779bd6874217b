//! What each deed answers, and what it does.

use btlang::Status::{Failure, Running, Success};

use crate::battle::deed::{Conduct, Deed};
use crate::battle::point::Point;
use crate::battle::scenario::Scenario;
use crate::battle::soldier::Team::{First, Second};
use crate::battle::soldier::{Class, Soldier, SoldierId};
use crate::battle::turn::Turn;
use crate::battle::world::Battle;
use crate::support::{assert_near, play, soldier};

const ME: SoldierId = SoldierId(0);
const FOE: SoldierId = SoldierId(1);

/// The two soldiers after one update.
fn duel(me: Soldier, foe: Soldier, mine: impl Fn(&mut Turn), theirs: impl Fn(&mut Turn)) -> [Soldier; 2] {
    let scenario = Scenario::default();
    let mut battle = Battle::between(&scenario, vec![me, foe]);
    play(&mut battle, |turn| if turn.id == ME { mine(turn) } else { theirs(turn) });
    battle.soldiers().to_vec().try_into().unwrap()
}

#[test]
fn approaching_walks_and_runs_only_with_stamina_for_a_charge() {
    for (charge, stamina, x) in [(false, 30.0, 5.05), (true, 25.0, 5.1), (true, 24.9, 5.05)] {
        let approach = |turn: &mut Turn| assert_eq!(turn.approach(FOE, charge), Running);
        let [me, _] =
            duel(Soldier { stamina, ..soldier(First, 5.0) }, soldier(Second, 9.0), approach, |_| {});
        assert_near(me.position.x, x);
        assert_eq!((me.stamina, me.health), (stamina, 50.0));
        assert_eq!(me.deed.conduct(), if charge { Conduct::RunningAttack } else { Conduct::Attack });
    }
}

#[test]
fn a_long_step_does_not_pass_the_target() {
    let sprinter = Soldier { agility: 300.0, ..soldier(First, 5.0) };
    let [me, foe] = duel(sprinter, soldier(Second, 9.0), |turn| _ = turn.approach(FOE, false), |_| {});
    assert_eq!(me.position, foe.position);
}

#[test]
fn what_takes_no_deed_leaves_the_soldier_idle() {
    let scenario = Scenario::default();
    let soldiers =
        vec![soldier(First, 5.0), soldier(First, 5.5), soldier(Second, 7.0), soldier(Second, 7.01)];
    let battle = Battle::between(&scenario, soldiers);
    let mut turn = Turn::new(&battle, ME);
    assert_eq!(turn.approach(SoldierId(2), false), Success, "exactly at its reach");
    assert_eq!(turn.strike(SoldierId(3), false), Failure, "just beyond it");
    assert_eq!(turn.strike(SoldierId(1), false), Failure, "an ally");
    assert_eq!(turn.deed(), Deed::Idle);
}

#[test]
fn a_second_deed_does_nothing_and_answers_running() {
    let defend_first = |turn: &mut Turn| {
        assert_eq!([turn.defend(), turn.strike(FOE, false), turn.retreat(FOE, false)], [Running; 3]);
        assert!(turn.is_ready());
    };
    let strike_first = |turn: &mut Turn| {
        assert_eq!(
            [turn.strike(ME, false), turn.strike(ME, false), turn.defend()],
            [Success, Running, Running]
        );
        assert!(!turn.is_ready());
    };
    let [me, foe] = duel(soldier(First, 5.0), soldier(Second, 6.0), defend_first, strike_first);
    assert_eq!((me.position.x, foe.health), (5.0, 50.0));
    assert_near(me.health, 50.0 - (15.0 - 7.0) + 0.1);
}

#[test]
fn each_class_hits_for_its_damage_and_a_charge_adds_a_quarter_for_25_stamina() {
    for (class, damage) in Class::ALL.into_iter().zip([15.0, 20.0, 25.0]) {
        for (charge, stamina, times, left) in
            [(false, 30.0, 1.0, 30.0), (true, 25.0, 1.25, 0.0), (true, 24.0, 1.0, 24.0)]
        {
            let me = Soldier { class, stamina, ..soldier(First, 5.0) };
            let [me, foe] = duel(me, soldier(Second, 6.0), |turn| _ = turn.strike(FOE, charge), |_| {});
            assert_eq!((foe.health, me.stamina), (50.0 - damage * times, left));
        }
    }
}

#[test]
fn each_class_softens_a_hit_by_its_deed() {
    // The reduction and the health regained: of defense, running and running defense.
    let figures = [
        [(7.0, 0.1), (0.0, 0.3), (5.0, 0.05)],
        [(5.0, 0.05), (0.0, 0.15), (3.0, 0.005)],
        [(2.0, 0.2), (0.0, 0.6), (1.0, 0.1)],
    ];
    for (class, figures) in Class::ALL.into_iter().zip(figures) {
        for (deed, (reduction, gain)) in figures.into_iter().enumerate() {
            let react =
                |turn: &mut Turn| _ = if deed == 0 { turn.defend() } else { turn.retreat(ME, deed == 2) };
            let foe = Soldier { class, ..soldier(Second, 7.0) };
            let [_, foe] = duel(soldier(First, 5.0), foe, |turn| _ = turn.strike(FOE, false), react);
            assert_near(foe.health, 50.0 - 15.0 + reduction + gain);
        }
    }
}

#[test]
fn a_guarded_retreat_pays_for_each_hit_while_it_can() {
    let scenario = Scenario::default();
    let mut soldiers = vec![Soldier { stamina: 20.0, ..soldier(First, 5.0) }];
    soldiers.resize(4, soldier(Second, 6.0));
    let mut battle = Battle::between(&scenario, soldiers);
    play(&mut battle, |turn| {
        _ = if turn.id == ME { turn.retreat(FOE, true) } else { turn.strike(ME, false) }
    });
    assert_near(battle.soldiers()[0].health, 50.0 - 10.0 - 10.0 - 15.0 + 0.05);
    assert_eq!(battle.soldiers()[0].stamina, 0.0);
}

#[test]
fn a_reduction_never_heals() {
    let mut scenario = Scenario::default();
    scenario.classes[0][0].defense.reduction = 40.0;
    let mut battle = Battle::between(&scenario, vec![soldier(First, 5.0), soldier(Second, 6.0)]);
    play(&mut battle, |turn| _ = if turn.id == ME { turn.defend() } else { turn.strike(ME, false) });
    assert_near(battle.soldiers()[0].health, 50.1);
}

#[test]
fn retreating_runs_straight_away_and_stops_at_the_edge() {
    let foe = Soldier { position: Point { x: 8.0, y: 14.0 }, ..soldier(Second, 0.0) };
    let [me, _] = duel(soldier(First, 5.0), foe, |turn| _ = turn.retreat(FOE, false), |_| {});
    assert_near(me.position.x, 5.0 - 0.06);
    assert_near(me.position.y, 10.0 - 0.08);

    let flee = |turn: &mut Turn| _ = turn.retreat(turn.nearest_enemy().unwrap(), false);
    let at_edges = duel(soldier(First, 0.01), soldier(Second, 19.99), flee, flee);
    assert_eq!(at_edges.map(|soldier| soldier.position.x), [0.0, 20.0]);
    let from_one_spot = duel(soldier(First, 5.0), soldier(Second, 5.0), flee, flee);
    assert_eq!(from_one_spot.map(|soldier| soldier.position.x), [4.9, 5.1]);
}
