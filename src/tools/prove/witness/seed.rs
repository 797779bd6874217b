//! Tries seeds until one draws as a story needs.

use super::story::{Draw, Story};
use super::values::Values;
use crate::base::arithmetic::{Word, float, int};
use crate::runtime::{self, FIRST_FREE_SLOT, Generator, Op, SEED, order_words, read_order};
use crate::tools::prove::budget::{Meter, Spent};
use crate::tools::prove::symbolic::{Facts, Set, Sort, Terms, float_key, key_float};

const MOST_SEEDS: f64 = 3e7;

/// Times as many as it takes on average.
const PATIENCE: f64 = 15.0;

const STEPS_OF_A_DRAW: u64 = 4;

/// What one draw must give.
enum Wish<'a> {
    Below(f64, Set),
    Between([i64; 2], Set),
    Order(usize, &'a [u16]),
}

pub fn find(terms: &Terms, story: &Story, values: &Values, meter: &mut Meter) -> Result<Option<u64>, Spent> {
    if story.draws.is_empty() {
        return Ok(Some(0));
    }
    let facts = facts_of_draws(terms, story, values);
    let wishes = Vec::from_iter(story.draws.iter().map(|draw| match *draw {
        Draw::Number { op: Op::DrawBelow { .. }, operands, drawn } => {
            Wish::Below(float(values.of(operands[0])), facts.range_of(terms, drawn, Sort::Float))
        }
        Draw::Number { operands, drawn, .. } => {
            Wish::Between(operands.map(|it| int(values.of(it))), facts.range_of(terms, drawn, Sort::Int))
        }
        Draw::Order { count, ref first } => Wish::Order(count.into(), first),
    }));
    let expected = 1.0 / wishes.iter().map(Wish::chance).product::<f64>();
    if expected > MOST_SEEDS {
        return Ok(None);
    }
    let longest = wishes.iter().map(|wish| if let Wish::Order(count, _) = wish { *count } else { 0 }).max();
    let mut words = vec![0; FIRST_FREE_SLOT + order_words(longest.unwrap_or(0))];
    for seed in 0..(PATIENCE * expected).min(MOST_SEEDS) as u64 {
        words[..FIRST_FREE_SLOT].fill(0);
        words[usize::from(SEED)] = seed;
        let met = wishes.iter().take_while(|wish| wish.is_met(&mut words)).count();
        if met == wishes.len() {
            return Ok(Some(seed));
        }
        meter.spend(STEPS_OF_A_DRAW * (met as u64 + 1))?;
    }
    Ok(None)
}

/// With every other unknown at its value, each fact says what a draw can be.
fn facts_of_draws(terms: &Terms, story: &Story, values: &Values) -> Facts {
    let drawn = story
        .draws
        .iter()
        .filter_map(|it| if let Draw::Number { drawn, .. } = it { drawn.term() } else { None });
    let (drawn, mut facts) = (foldhash::HashSet::from_iter(drawn), Facts::default());
    for (&id, &word) in
        values.0.iter().filter(|(id, _)| terms.as_unknown(**id).is_some() && !drawn.contains(id))
    {
        facts.put(id, Set::point(terms.sort(id).key(word)));
    }
    story.learned.iter().for_each(|fact| _ = facts.add(terms, fact));
    facts
}

impl Wish<'_> {
    fn chance(&self) -> f64 {
        match self {
            Wish::Below(total, wanted) => {
                let length = |(first, last)| key_float(last + 1) - key_float(first);
                wanted.stretches().map(length).sum::<f64>() / total
            }
            Wish::Between([a, b], wanted) => wanted.len() as f64 / (a.abs_diff(*b) as f64 + 1.0),
            Wish::Order(count, first) => (0..first.len()).map(|tried| 1.0 / (count - tried) as f64).product(),
        }
    }

    fn is_met(&self, words: &mut [Word]) -> bool {
        match *self {
            Wish::Below(total, ref wanted) => {
                wanted.has(float_key(Generator::with(words, |it, _| it.below(total))))
            }
            Wish::Between([a, b], ref wanted) => wanted.has(Generator::with(words, |it, _| it.between(a, b))),
            Wish::Order(count, first) => {
                runtime::shuffle(words, FIRST_FREE_SLOT, count);
                read_order(&words[FIRST_FREE_SLOT..], count).1.starts_with(first)
            }
        }
    }
}
