//! The paper's battle, fuzzy against attack only, in nanoseconds a soldier-update.

use std::sync::LazyLock;
use std::time::Duration;

use btlang::{Program, Status};
use rayon::prelude::*;

use crate::Case;
use crate::battle::fight;
use crate::battle::leaves::{self, Tree};
use crate::battle::scenario::Scenario;
use crate::battle::turn::Turn;
use crate::battle::world::{Battle, Controller};

const BATTLES: u64 = 8;

static TREES: LazyLock<[Tree; 2]> = LazyLock::new(|| {
    let host = leaves::host();
    let programs = Program::builder().module("battle", host.declarations());
    ["fuzzy", "attack_only"].map(|name| {
        let program = programs.load(format!("{}/trees/{name}.bt", env!("CARGO_MANIFEST_DIR")));
        program.and_then(|program| host.link(&program, "main")).expect("no errors")
    })
});

fn by_trees(scenario: &Scenario, seed: u64) -> Battle<'_> {
    fight(scenario, TREES.each_ref(), seed)
}

fn by_hand(scenario: &Scenario, seed: u64) -> Battle<'_> {
    let mut battle = Battle::new(scenario, seed);
    while battle.outcome().is_none() {
        battle.update([&mut Policy(fuzzy), &mut Policy(|turn: &mut Turn| engage(turn, false))]);
    }
    battle
}

fn soldier_updates(battle: &Battle) -> usize {
    crate::battle::soldier::Team::BOTH.into_iter().flat_map(|team| battle.conduct(team)).sum::<u64>() as usize
}

pub fn sizes() -> Vec<Case<'static>> {
    let paper = Scenario::default();
    for seed in 0..BATTLES {
        let healths =
            |battle: Battle| battle.soldiers().iter().map(|soldier| soldier.health).collect::<Vec<_>>();
        assert_eq!(
            healths(by_trees(&paper, seed)),
            healths(by_hand(&paper, seed)),
            "the two policies differ"
        );
    }
    let mut large = Scenario { teams: [[1667, 1667, 1666]; 2], max_updates: 300, ..paper.clone() };
    let side = paper.field.x * (5000.0_f64 / 30.0).sqrt();
    (large.field.x, large.field.y) = (side, side);
    let case = |implementation,
                agents,
                scenario: Scenario,
                battles: u64,
                fight: fn(&Scenario, u64) -> Battle| Case {
        agents,
        implementation,
        work: Box::new(move || (0..battles).map(|seed| soldier_updates(&fight(&scenario, seed))).sum()),
    };
    vec![
        case("btlang", 60, paper.clone(), BATTLES, by_trees),
        case("hand-inline", 60, paper, BATTLES, by_hand),
        case("btlang", 10_000, large, 1, by_trees),
    ]
}

pub fn cores() -> Vec<Case<'static>> {
    let case = |(implementation, threads)| {
        let (pool, paper) = (
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads"),
            Scenario::default(),
        );
        let work = move || {
            pool.install(|| {
                (0..50).into_par_iter().map(|seed| soldier_updates(&by_trees(&paper, seed))).sum()
            })
        };
        Case { agents: 60, implementation, work: Box::new(work) }
    };
    [("one-thread", 1), ("two-threads", 2)].map(case).into()
}

struct Policy<F>(F);

impl<F: Fn(&mut Turn)> Controller for Policy<F> {
    fn decide(&mut self, turn: &mut Turn<'_>, _: Duration) {
        self.0(turn);
    }

    fn dismiss(&mut self, _: &mut Turn<'_>) {}
}

fn engage(turn: &mut Turn, charge: bool) {
    if let Some(enemy) = turn.nearest_enemy().filter(|&enemy| turn.approach(enemy, charge) == Status::Success)
    {
        turn.strike(enemy, charge);
    }
}

/// `trees/fuzzy.bt`, with its table unrolled.
fn fuzzy(turn: &mut Turn) {
    let terms = |x: f64, low: f64, high: f64| {
        let t = ((x - low) * (2.0 / (high - low))).clamp(0.0, 2.0);
        [(1.0 - t).max(0.0), 1.0 - (t - 1.0).abs(), (t - 1.0).max(0.0)]
    };
    let (me, most) = (turn.me, turn.figures());
    let (h, s) = (terms(me.health / most.health, 0.0, 1.0), terms(me.stamina / most.stamina, 0.0, 1.0));
    let (a, g) = (terms(me.agility, 0.5, 2.5), terms(me.aggressiveness, 0.5, 1.0));
    let all = |degrees: &[f64]| {
        degrees.iter().fold(1.0, |least, &degree| if degree < least { degree } else { least })
    };
    let (attack, charge, defend, run, guard) = (0, 1, 2, 3, 4);
    let rules = [
        (h[0], run),
        (all(&[h[1], s[0]]), defend),
        (all(&[h[1], s[1], g[0]]), defend),
        (all(&[h[1], s[1], g[1]]), defend),
        (all(&[h[1], s[1], g[2]]), charge),
        (all(&[h[1], s[2], a[0], g[0]]), defend),
        (all(&[h[1], s[2], a[1], g[0]]), defend),
        (all(&[h[1], s[2], a[2], g[0]]), guard),
        (all(&[h[1], s[2], g[1]]), charge),
        (all(&[h[1], s[2], g[2]]), charge),
        (all(&[h[2], s[0], g[0]]), defend),
        (all(&[h[2], s[0], g[1]]), defend),
        (all(&[h[2], s[0], g[2]]), attack),
        (all(&[h[2], s[1], g[0]]), attack),
        (all(&[h[2], s[1], g[1]]), charge),
        (all(&[h[2], s[1], g[2]]), charge),
        (all(&[h[2], s[2], a[0]]), attack),
        (all(&[h[2], s[2], a[1].max(a[2])]), charge),
    ];
    let (_, stance) =
        rules.into_iter().fold((0.0, run), |best, rule| if rule.0 > best.0 { rule } else { best });
    match stance {
        0 | 1 => engage(turn, stance == charge),
        2 => _ = turn.defend(),
        _ => _ = turn.nearest_enemy().map(|enemy| turn.retreat(enemy, stance == guard)),
    }
}
