//! A value for every unknown of a story, such that an input gives one answer to one question.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::story::{Draw, OpenTick, Story};
use super::{Answer, Call, Tick};
use crate::base::arithmetic::Word;
use crate::front::ir::{Program, Type};
use crate::tools::prove::budget::{Meter, Spent};
use crate::tools::prove::symbolic::{
    FIRST_HOST_VALUE, Fact, Facts, Name, Order, Solved, Sort, TermId, Terms, Unknown, Value, solve,
};
use crate::tools::testing::comparable;

/// For one group of facts.
const STEPS_TO_SOLVE: u64 = 4_000_000;

/// Pairs of calls that turn out to have the same arguments and different values.
const MOST_CLASHES: usize = 64;

/// That a test should have to spell out.
const LONGEST_LIST: Word = 10_000;

/// Of every term that a run needs, in order.
pub struct Values(pub IndexMap<TermId, Word, FixedState>);

pub fn find(terms: &Terms, story: &Story, meter: &mut Meter) -> Result<Option<Values>, Spent> {
    let (mut facts, mut ways) = (story.facts.clone(), vec![story.facts.clone()]);
    for _ in 0..MOST_CLASHES {
        let mut values = None;
        while values.is_none() {
            let Some(way) = ways.pop() else { return Ok(None) };
            (values, facts) = (meeting(terms, story, &way, meter)?, way);
        }
        let Some([a, b]) = values.as_ref().and_then(|values| values.clash(terms)) else { return Ok(values) };
        // Either some argument differs after all, which is tried first, or the values do not.
        let arguments = |id| terms.as_unknown(id).into_iter().flat_map(|it| it.name.arguments());
        let unlike = arguments(a).zip(arguments(b)).map(|(a, b)| (a, Order::EQUAL.opposite(), b));
        ways.clear();
        for (a, order, b) in [(Value::Open(a), Order::EQUAL, Value::Open(b))].into_iter().chain(unlike) {
            let (mut more, sort) =
                (facts.clone(), a.term().or(b.term()).map_or(Sort::Int, |id| terms.sort(id)));
            if Fact::of_order(a, order, b, sort).is_ok_and(|fact| more.add(terms, &fact)) {
                ways.push(more);
            }
        }
    }
    Ok(None)
}

fn meeting(terms: &Terms, story: &Story, facts: &Facts, meter: &mut Meter) -> Result<Option<Values>, Spent> {
    let mut solved = HashMap::default();
    for (_, knot) in facts.knots(terms) {
        let found = solve(terms, &knot, STEPS_TO_SOLVE);
        meter.spend(terms.work.take())?;
        let Solved::Found(values) = found else { return Ok(None) };
        solved.extend(values);
    }
    let (mut values, mut latest, mut places) = (Values(IndexMap::default()), HashMap::default(), 0);
    for id in terms.needed_for(needed(story)) {
        let word = match terms.as_unknown(id) {
            None => terms
                .apply(&terms[id].kind, &Vec::from_iter(terms[id].operands.iter().map(|&it| values.of(it)))),
            Some(Unknown { name, sort, .. }) => {
                // An input that stays as it was needs no line, and places that differ are easier to follow.
                let (range, name) =
                    (facts.range(terms, id), name.with_arguments(|it| Value::Known(values.of(it))));
                let before = latest
                    .get(&name)
                    .filter(|_| matches!(name, Name::Input { .. }))
                    .map(|&word| sort.key(word));
                let new_place = (*sort == Sort::Host).then_some(FIRST_HOST_VALUE + places + 1);
                let key = before.into_iter().chain(new_place).find(|&key| range.has(key));
                let word =
                    solved.get(&id).copied().unwrap_or(sort.word(key.unwrap_or(range.plainest(*sort))));
                places += i64::from(new_place == Some(sort.key(word)));
                latest.insert(name, word);
                word
            }
        };
        values.0.insert(id, word);
    }
    Ok(Some(values))
}

fn needed(story: &Story) -> impl Iterator<Item = TermId> {
    let of_ticks = story.ticks.iter().flat_map(|tick| {
        let outputs = tick.answers.iter().flat_map(|(.., outputs)| outputs).map(|(_, value)| value);
        outputs.chain(tick.sent.iter().flat_map(|(_, values)| values))
    });
    let of_draws = story.draws.iter().flat_map(|draw| match draw {
        Draw::Number { operands, .. } => &operands[..],
        Draw::Order { .. } => &[],
    });
    of_ticks
        .chain(of_draws)
        .filter_map(|value| value.term())
        .chain(story.learned.iter().flat_map(Fact::terms))
}

impl Values {
    pub fn of(&self, value: Value) -> Word {
        match value {
            Value::Known(word) => word,
            Value::Open(id) => self.0[&id],
        }
    }

    /// Each with its tick, counted from 1, and with any index.
    fn inputs(&self, terms: &Terms) -> impl Iterator<Item = (TermId, (usize, Call, Option<Word>))> {
        self.0.keys().filter_map(|&id| {
            let Unknown { name: Name::Input { leaf, arguments, index }, tick, .. } = terms.as_unknown(id)?
            else {
                return None;
            };
            let arguments = arguments.iter().map(|argument| argument.map(|it| self.of(it))).collect();
            Some((id, (*tick, (*leaf, arguments), index.map(|it| self.of(it)))))
        })
    }

    fn clash(&self, terms: &Terms) -> Option<[TermId; 2]> {
        let mut first = HashMap::default();
        self.inputs(terms).find_map(|(id, question)| {
            let earlier = *first.entry(question).or_insert(id);
            (self.0[&earlier] != self.0[&id]).then_some([earlier, id])
        })
    }

    /// Nothing if a list is too long to write.
    pub fn ticks(&self, program: &Program, terms: &Terms, story: &Story) -> Option<Vec<Tick>> {
        let mut inputs = vec![IndexMap::<Call, Vec<Word>, FixedState>::default(); story.ticks.len()];
        // A length has been asked for before any element.
        for (id, (tick, (leaf, arguments), index)) in self.inputs(terms) {
            let (input, word) = (&program.leaves[leaf], self.0[&id]);
            let arguments = arguments
                .iter()
                .zip(input.parameters.iter())
                .map(|(word, it)| Some(comparable((*word)?, it.ty)));
            let given = inputs[tick - 1].entry((leaf, arguments.collect())).or_default();
            match (input.result.is_some_and(Type::is_list), index) {
                (false, _) => *given = vec![word],
                (true, None) if word <= LONGEST_LIST => given.resize(word as usize, 0),
                (true, None) => return None,
                (true, Some(index)) => *given.get_mut(index as usize)? = word,
            }
        }
        let tick = |(tick, inputs): (&OpenTick, IndexMap<_, _, _>)| {
            let answers = tick.answers.iter().map(|(action, status, outputs)| {
                (
                    *action,
                    Answer {
                        status: *status,
                        outputs: outputs.iter().map(|&(place, it)| (place, self.of(it))).collect(),
                    },
                )
            });
            let sent = tick
                .sent
                .iter()
                .map(|(event, values)| (*event, values.iter().map(|&it| self.of(it)).collect()));
            Tick {
                step: tick.step,
                inputs: inputs.into_iter().collect(),
                sent: sent.collect(),
                answers: answers.collect(),
            }
        };
        Some(story.ticks.iter().zip(inputs).map(tick).collect())
    }
}
