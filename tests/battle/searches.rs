//! The spatial index gives what reading through every soldier would.

use crate::battle::scenario::Scenario;
use crate::battle::soldier::{Soldier, SoldierId, Team};
use crate::battle::turn::Turn;
use crate::battle::world::Battle;

#[test]
fn searches_in_a_large_battle_find_the_least_and_break_ties_by_index() {
    let scenario = Scenario { teams: [[100; 3]; 2], ..Scenario::default() };
    let mut soldiers = Battle::new(&scenario, 3).soldiers().to_vec();
    // On a coarse grid, so that there are many ties.
    for soldier in &mut soldiers {
        (soldier.position.x, soldier.position.y) = (soldier.position.x.round(), soldier.position.y.round());
        soldier.health = (soldier.health / 20.0).ceil();
    }
    let battle = Battle::between(&scenario, soldiers.clone());
    for (id, me) in (0..).map(SoldierId).zip(&soldiers) {
        let least = |measure: &dyn Fn(&Soldier) -> Option<f64>| {
            let others = (0..).map(SoldierId).zip(&soldiers).filter(|(other, _)| *other != id);
            others
                .filter_map(|(other, soldier)| Some((other, measure(soldier)?)))
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(other, _)| other)
        };
        let (turn, distance) =
            (Turn::new(&battle, id), |other: &Soldier| me.position.squared_distance(other.position));
        assert_eq!(turn.nearest_enemy(), least(&|other| (other.team != me.team).then(|| distance(other))));
        assert_eq!(turn.nearest_ally(), least(&|other| (other.team == me.team).then(|| distance(other))));
        for team in Team::BOTH {
            let others =
                (0..).map(SoldierId).zip(&soldiers).filter(|(other, it)| *other != id && it.team == team);
            let mut seen: Vec<_> =
                others.map(|(other, it)| (distance(it), other)).filter(|it| it.0 <= 36.0).collect();
            seen.sort_by(|a, b| a.0.total_cmp(&b.0));
            assert_eq!(*turn.in_sight(team), seen);
        }
        assert_eq!(turn.weakest_enemy(), least(&|other| (other.team != me.team).then_some(other.health)));
        assert_eq!(
            turn.weakest_in_reach(),
            least(&|other| (other.team != me.team && me.reaches(other.position)).then_some(other.health))
        );
    }
}
