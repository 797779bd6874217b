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
use crate::cli::fighter::Fighter;
use crate::cli::{Console, Stop, fighter, scenario};
use crate::host::Program;
use crate::tools::tune::judge::{Comparison, Occasion, Verdict};
use crate::tools::tune::search::BUDGETS;

const BUDGET: u64 = 72_000;

/// What a win adds to the guide. The margin does most of the guiding, as it varies far less from battle to battle.
const WIN: f64 = 0.25;

struct Battles {
    scenario: Scenario,
    opponents: Vec<(String, Tree)>,
}

impl Tune {
    pub(super) fn by_battles(&self, work: &Work, console: &mut Console) -> Result<(), Stop> {
        let space = self.space(work, &self.wish(), console)?;
        // All are read before any stops the command, so that their mistakes show together.
        let own = unless_rejected(fighter::link(&work.original, console))?;
        let trees = unless_rejected(fighter::link_all(&self.vs, console))?;
        let scenario = unless_rejected(scenario::load(self.scenario.as_deref(), console))?;
        let (Some(_), Some(trees), Some(scenario)) = (own, trees, scenario) else {
            return Err(Stop::Rejected);
        };
        let battles = Battles { scenario, opponents: self.vs.iter().map(Fighter::name).zip(trees).collect() };
        let least = BUDGETS.start() * battles.cases() as u64;
        let budget = self.budget.unwrap_or(usual_budget(battles.cases()));
        if budget < least {
            return Err(Stop::Usage(format!(
                "against {}, `--budget` must be at least {least}",
                count(self.vs.len(), "opponent")
            )));
        }
        self.search(&battles, &space, budget, work, console)
    }
}

impl Referee for Battles {
    type Entrant = Tree;

    const KIND: &str = "battles";
    const UNIT: &str = "battle";
    const SCORE: &str = "share of battles won";

    fn cases(&self) -> usize {
        self.opponents.len()
    }

    fn enter(&self, program: &Program) -> Result<Tree, Halt> {
        leaves::host()
            .link(program, "main")
            .map_err(|errors| Halt::Failed(format!("a candidate does not fit the battle:\n{errors}")))
    }

    fn verdict(
        &self,
        tree: &Tree,
        Occasion { case, seed }: Occasion,
        _: &dyn Fn() -> bool,
    ) -> Result<Verdict, Halt> {
        Ok(verdict(&self.scenario, [tree, &self.opponents[case].1], seed))
    }

    fn evidence(&self, comparison: &Comparison) -> Evidence {
        let Comparison { seeds, before, after } = comparison;
        let line = |(index, (name, _)): (usize, &(String, Tree))| {
            let wins = [before, after].map(|cases| cases[index].iter().sum::<f64>() as usize);
            Line::of_counts("won against", name.clone(), wins, before[index].len())
        };
        let lines = self.opponents.iter().enumerate().map(line).collect();
        Evidence::of_seeds(seeds.clone(), lines, comparison.measures()[2], Unit::Points)
    }
}

pub fn usual_budget(opponents: usize) -> u64 {
    BUDGET.max(BUDGETS.start() * opponents as u64)
}

pub fn verdict(scenario: &Scenario, trees: [&Tree; 2], seed: u64) -> Verdict {
    let battle = fight(scenario, trees, seed);
    let score = f64::from(battle.outcome() == Some(Outcome::Won(Team::First)));
    Verdict { score, guide: WIN * score + margin(&battle) }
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
