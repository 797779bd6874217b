//! Why a claim is `unknown`, and what would help.

use super::budget::Spent;
use super::machine::{Holder, Precision};
use super::model::Model;
use super::witness::Obstacle;
use crate::base::source::Span;
use crate::base::words::{count, thousands};
use crate::compile::Children;
use crate::front::ir::Id;

/// Fewer values, or fewer children, are not what has made a search large.
const MANY_VALUES: usize = 50;
const MANY_CHILDREN: usize = 6;

const MOST_ADVICE: usize = 3;

#[derive(Clone, Copy)]
pub enum Cause {
    Spent(Spent),
    Obstacle(Obstacle),
}

#[derive(Clone)]
pub struct Doubt {
    pub cause: Cause,
    /// No run of so many ticks settles the claim.
    pub safe_ticks: usize,
    pub places: Vec<(Span, String)>,
    pub advice: Vec<String>,
}

impl Doubt {
    pub(super) fn new(model: &Model, precision: &Precision, cause: Cause, safe_ticks: usize) -> Doubt {
        let mut doubt = Doubt { cause, safe_ticks, places: Vec::new(), advice: Vec::new() };
        match cause {
            Cause::Obstacle(Obstacle::Numbers(place)) => {
                doubt
                    .places
                    .extend(place.map(|place| (place, "what this works out is only bounded".to_owned())));
                doubt.advice.push(
                    "compare inputs and variables with constants, or leave a margin in the claim".into(),
                );
                doubt
                    .advice
                    .push("`assume` a range for each input that goes into arithmetic or a table".into());
            }
            Cause::Obstacle(Obstacle::Chance) => {
                doubt
                    .advice
                    .push("`run` a smaller part of the tree, so that fewer draws must fall just so".into());
            }
            Cause::Obstacle(Obstacle::LongList) => {
                doubt.advice.push("`assume` a bound on the list's `count`".into())
            }
            Cause::Spent(spent) => {
                doubt.blame_size(model, precision);
                let flag = if spent == Spent::Steps { "--steps" } else { "--memory" };
                doubt
                    .advice
                    .push(format!("`run` a smaller part of the tree, or give `btc prove` more `{flag}`"));
            }
        }
        doubt
    }

    /// Of a search that could not even begin.
    pub(super) fn without_steps() -> Doubt {
        let advice = vec!["put fewer claims into one block, or give `btc prove` more `--steps`".into()];
        Doubt { cause: Cause::Spent(Spent::Steps), safe_ticks: 0, places: Vec::new(), advice }
    }

    /// It is about whether any run counts.
    pub(super) fn of_assumptions(mut self, first: Span) -> Doubt {
        self.places.push((first, "no first tick was found that meets the assumptions".into()));
        self
    }

    fn blame_size(&mut self, model: &Model, precision: &Precision) {
        let (program, plan) = (model.program, &model.plan);
        let busy =
            precision.busiest().into_iter().filter(|&(_, values)| values >= MANY_VALUES).take(MOST_ADVICE);
        for (holder, values) in busy {
            let takes = format!("this takes {} values or more", thousands(values as u64));
            let (place, advice) = match holder {
                Holder::Global(index) => {
                    let name = &program.variables[Id::new(index)].name;
                    (
                        Some(name.span),
                        format!("`assume` a bound on `{name}`, or let the tree keep it within one"),
                    )
                }
                Holder::Local(local) => {
                    let name = &plan.declaration(program, local).name;
                    (Some(name.span), format!("let the tree keep `{name}` to fewer values"))
                }
                Holder::Amount(node) => {
                    (Some(plan.nodes[node].head), "give it a smaller count, as with a `setting`".into())
                }
                Holder::Timer(node) => {
                    (Some(plan.nodes[node].head), "take a longer `tick`, and only one".into())
                }
                Holder::Clock => (None, "take a longer `tick`, or `assume` a bound on `now`".into()),
                Holder::Queue(_) => continue,
            };
            self.add(place.map(|place| (place, takes)), advice);
        }
        for queue in precision.exact_queues().take(MOST_ADVICE) {
            let name = &program.events[plan.queues[queue].0].name;
            let advice = format!("`keep` fewer of `{name}`, or for a shorter time, or `assume not {name}`");
            self.add(Some((name.span, "it matters what waits here, and since when".into())), advice);
        }
        let together = plan.nodes.iter().filter(|node| node.description.children == Children::Together);
        if let Some(node) =
            together.max_by_key(|node| node.children.len()).filter(|it| it.children.len() >= MANY_CHILDREN)
        {
            let label = format!("{} run side by side here", count(node.children.len(), "node"));
            self.add(
                Some((node.head, label)),
                "let each claim and assumption name only a few of those nodes' actions".into(),
            );
        }
    }

    fn add(&mut self, place: Option<(Span, String)>, advice: String) {
        self.places.extend(place);
        if !self.advice.contains(&advice) {
            self.advice.push(advice);
        }
    }

    pub fn reason(&self) -> &'static str {
        match self.cause {
            Cause::Spent(Spent::Steps) => "the search has used up its steps",
            Cause::Obstacle(Obstacle::LongList) => {
                "a run seems to settle it, but needs a list of over 10,000 elements"
            }
            Cause::Spent(Spent::Memory) => "the search has used up its memory",
            Cause::Obstacle(Obstacle::Numbers(_)) => {
                "a run seems to settle it, but no numbers were found that take that run"
            }
            Cause::Obstacle(Obstacle::Chance) => {
                "a run seems to settle it, but no seed was found that gives its draws"
            }
        }
    }
}
