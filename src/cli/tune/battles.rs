//! `btc tune --vs`

use super::report::{Evidence, Line, Unit};
use super::scored::{Halt, Referee};
use super::{Tune, Work};
use crate::base::words::count;
use crate::battle::fight;
use crate::battle::leaves::{self, Tree};
use crate::battle::scenario::Scenario;
use crate::battle::soldier::Team;
use crate::battle::world::{Battle, Outcome};
use crate::cli::console::unless_rejected;
use crate::cli::settings::Settings;
use crate::cli::{Console, Stop, fighter, scenario};
use crate::host::Program;
use crate::tools::tune::search::{BUDGETS, Comparison, Verdict};

const BUDGET: u64 = 30_000;

/// What wiping out the enemy with no loss adds to the guide, beside the 1 of the win.
const MARGIN: f64 = 1.0;

struct Battles {
    scenario: Scenario,
    opponents: Vec<(String, Tree)>,
}

impl Tune {
    pub(super) fn by_battles(&self, work: &Work, console: &mut Console) -> Result<(), Stop> {
        // All are read before any stops the command, so that their mistakes show together.
        let own = unless_rejected(fighter::link(&work.original, console))?;
        let mut opponents = Vec::new();
        for opponent in &self.vs {
            opponents.push(
                unless_rejected(opponent.link(&Settings::default(), console))?
                    .map(|tree| (opponent.name(), tree)),
            );
        }
        let scenario = unless_rejected(scenario::load(self.scenario.as_deref(), console))?;
        let (Some(_), Some(opponents), Some(scenario)) = (own, opponents.into_iter().collect(), scenario)
        else {
            return Err(Stop::Rejected);
        };
        let battles = Battles { scenario, opponents };
        let least = BUDGETS.start() * battles.cost();
        let budget = self.budget.unwrap_or(BUDGET.max(least));
        if budget < least {
            return Err(Stop::Usage(format!(
                "against {}, `--budget` must be at least {least}",
                count(self.vs.len(), "opponent")
            )));
        }
        self.search(&battles, budget, work, console)
    }
}

impl Referee for Battles {
    type Entrant = Tree;

    const KIND: &str = "battles";
    const UNIT: &str = "battle";
    const SCORE: &str = "share of battles won";

    fn cost(&self) -> u64 {
        self.opponents.len() as u64
    }

    fn enter(&self, program: &Program) -> Result<Tree, Halt> {
        leaves::host()
            .link(program, "main")
            .map_err(|errors| Halt::Failed(format!("a candidate does not fit the battle:\n{errors}")))
    }

    fn verdict(&self, tree: &Tree, seed: u64, _: &dyn Fn() -> bool) -> Result<Verdict, Halt> {
        let (mut verdict, share) = (Verdict::default(), 1.0 / self.opponents.len() as f64);
        for (_, opponent) in &self.opponents {
            let battle = fight(&self.scenario, [tree, opponent], seed);
            let win = f64::from(battle.outcome() == Some(Outcome::Won(Team::First)));
            verdict.details.push(win);
            verdict.score += share * win;
            verdict.guide += share * (win + MARGIN * margin(&battle));
        }
        Ok(verdict)
    }

    fn evidence(&self, comparison: &Comparison) -> Evidence {
        let Comparison { seeds, before, after } = comparison;
        let line = |(index, (name, _)): (usize, &(String, Tree))| {
            let wins =
                [before, after].map(|verdicts| verdicts.iter().filter(|it| it.details[index] > 0.0).count());
            Line::of_counts("won against", name.clone(), wins, before.len())
        };
        let lines = self.opponents.iter().enumerate().map(line).collect();
        Evidence::of_seeds(seeds.clone(), lines, comparison.measures()[2], Unit::Points)
    }
}

/// From -1 to 1. It leads a soldier that never wins toward one that does, and tells more than a win alone.
fn margin(battle: &Battle) -> f64 {
    let [ours, theirs] = Team::BOTH.map(|team| {
        battle.roster(team).count() as f64
            / battle.soldiers().iter().filter(|it| it.team == team).count() as f64
    });
    // Or running away for ever would beat a fight that is nearly won.
    if battle.outcome() == Some(Outcome::Draw) { -theirs } else { ours - theirs }
}
