//! Finds values that meet some facts, or shows that none do, by narrowing sets and cutting them in two.

use std::collections::VecDeque;

use super::set::{INFINITY, MINUS_INFINITY, NAN, float_key, key_float};
use super::{Facts, Key, Kind, Set, Sort, TermId, Terms, circle};
use crate::base::arithmetic::Word;

#[derive(Clone)]
pub enum Solved {
    Impossible,
    /// A value for each unknown.
    Found(Vec<(TermId, Word)>),
    Unsure,
}

/// `a < b` and `b < c` narrow one another for as long as they are let.
const ROUNDS: usize = 4;

/// Until then, values that are pleasant to read have their chance.
const DEPTH_FOR_ENDS: usize = 6;

/// It gives up after so many steps.
pub fn solve(terms: &Terms, facts: &Facts, steps: u64) -> Solved {
    if circle::is_among(terms, facts) {
        return Solved::Impossible;
    }
    let roots = facts.sets.iter().map(|&(id, _)| id).chain(facts.orders.iter().flat_map(|&(pair, _)| pair));
    let solver = Solver { terms, facts, ids: terms.within(roots), end: terms.work.get() + steps };
    let whole =
        solver.ids.iter().map(|&id| facts.set_of(id).cloned().unwrap_or_else(|| terms.sort(id).all()));
    // The widest go first, or a border where nothing can be decided would take all the time.
    let mut cells = VecDeque::from([(whole.collect(), 0)]);
    while let Some((cell, depth)) = cells.pop_front() {
        if solver.is_spent() {
            return Solved::Unsure;
        }
        let Some(cell) = solver.narrow(cell) else { continue };
        // Overflow happens at the ends, which halving would take long to come to.
        let picks: [Pick; 3] = [Set::plainest, |set, sort| end(set, sort).1, |set, sort| end(set, sort).0];
        let picks = &picks[..if depth == DEPTH_FOR_ENDS { 3 } else { 1 }];
        if let Some(values) = picks.iter().find_map(|&pick| solver.try_values(cell.clone(), pick)) {
            return Solved::Found(values);
        }
        let Some((place, parts)) = solver.cut(&cell, depth) else { continue };
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            let mut smaller = cell.clone();
            smaller[place] = part;
            cells.push_back((smaller, depth + 1));
        }
    }
    Solved::Impossible
}

/// A set for each term.
type Cell = Vec<Set>;

type Pick = fn(&Set, Sort) -> Key;

fn end(set: &Set, sort: Sort) -> (Key, Key) {
    set.numbers(sort).ends().unwrap_or((NAN, NAN))
}

struct Solver<'a> {
    terms: &'a Terms,
    facts: &'a Facts,
    ids: Vec<TermId>,
    end: u64,
}

impl Solver<'_> {
    fn is_spent(&self) -> bool {
        self.terms.work.get() > self.end
    }

    fn place(&self, id: TermId) -> usize {
        self.ids.partition_point(|&own| own < id)
    }

    fn operands(&self, id: TermId, cell: &Cell) -> Vec<Set> {
        self.terms.operand_ranges(id, |operand| cell[self.place(operand)].clone())
    }

    /// Nothing if no values in it meet the facts. Where every unknown has one value, that is exact.
    fn narrow(&self, mut cell: Cell) -> Option<Cell> {
        for round in 1..=ROUNDS {
            let mut reaches = Vec::new();
            for (place, &id) in self.ids.iter().enumerate() {
                let reach = reaches.push_mut(self.terms.range(id, &self.operands(id, &cell)));
                shrink(&mut cell[place], reach)?;
            }
            let before = cell.clone();
            for &([a, b], order) in &self.facts.orders {
                self.terms.spend(16);
                for (own, other, order) in [(a, b, order), (b, a, order.mirrored())] {
                    let admitted = order.admitted(self.terms.sort(own), &cell[self.place(other)]);
                    shrink(&mut cell[self.place(own)], &admitted)?;
                }
            }
            if round == ROUNDS {
                // Or an unknown could come to have one value that was never tried.
                return Some(before);
            }
            for (place, &id) in self.ids.iter().enumerate().rev() {
                if cell[place] != reaches[place]
                    && let Some((operand, values)) =
                        self.terms.source(id, &self.operands(id, &cell), &cell[place])
                {
                    shrink(&mut cell[self.place(operand)], &values)?;
                }
            }
            if cell == before {
                break;
            }
        }
        Some(cell)
    }

    fn unknowns(&self) -> impl Iterator<Item = (usize, TermId)> {
        self.ids.iter().copied().enumerate().filter(|&(_, id)| self.terms.as_unknown(id).is_some())
    }

    fn try_values(&self, mut cell: Cell, pick: Pick) -> Option<Vec<(TermId, Word)>> {
        let mut values = Vec::new();
        for (place, id) in self.unknowns() {
            let (sort, key) = (self.terms.sort(id), pick(&cell[place], self.terms.sort(id)));
            if cell[place].single().is_none() {
                cell[place] = Set::point(key);
                cell = self.narrow(cell).filter(|_| !self.is_spent())?;
            }
            values.push((id, sort.word(key)));
        }
        Some(values)
    }

    /// A table's argument is cut at a corner. Failing that, the unknowns that can make a difference take turns.
    fn cut(&self, cell: &Cell, depth: usize) -> Option<(usize, Vec<Set>)> {
        let mut matters = Vec::from_iter(self.ids.iter().map(|&id| {
            self.facts.orders.iter().any(|(pair, _)| pair.contains(&id))
                || self
                    .facts
                    .set_of(id)
                    .is_some_and(|set| !self.terms.range(id, &self.operands(id, cell)).is_within(set))
        }));
        for (place, &id) in self.ids.iter().enumerate().rev() {
            for (input, operand) in self.terms[id].operands.iter().enumerate() {
                let Some(operand) = operand.term().map(|it| self.place(it)).filter(|_| matters[place]) else {
                    continue;
                };
                if let Kind::Table(table, _) = self.terms[id].kind {
                    let table = &self.terms.tables[table as usize];
                    if let Some(corner) = table.corner_in(input, &cell[operand]) {
                        return Some((operand, around(&cell[operand], corner)));
                    }
                    if table.is_level(input, &cell[operand]) {
                        continue;
                    }
                }
                matters[operand] = true;
            }
        }
        let open = Vec::from_iter(self.unknowns().filter(|&(place, _)| cell[place].single().is_none()));
        let mattering = Vec::from_iter(open.iter().copied().filter(|&(place, _)| matters[place]));
        let turns = if mattering.is_empty() { open } else { mattering };
        let &(place, id) = turns.get(depth % turns.len().max(1))?;
        Some((place, halves(&cell[place], self.terms.sort(id))))
    }
}

fn shrink(set: &mut Set, to: &Set) -> Option<()> {
    *set = set.and(to);
    (!set.is_empty()).then_some(())
}

fn around(set: &Set, key: Key) -> Vec<Set> {
    [(key, key), (Key::MIN, key - 1), (key + 1, Key::MAX)]
        .map(|(first, last)| set.and(&Set::between(first, last)))
        .into()
}

/// Everyday sizes are parted from the rest first, and are then halved as numbers.
fn halves(set: &Set, sort: Sort) -> Vec<Set> {
    const SIZES: [f64; 9] = [0.0, 1.0, -1.0, 100.0, -100.0, 1e6, -1e6, 1e12, -1e12];
    let (first, last) = set.ends().expect("an empty set is never cut");
    let key = |size: f64| if sort == Sort::Float { float_key(size) } else { size as Key };
    let mut cuts = Vec::from_iter(SIZES.map(key));
    if sort == Sort::Float {
        cuts.extend([INFINITY, INFINITY - 1, MINUS_INFINITY, -1]);
        let (low, high) = (key_float(first), key_float(last));
        if (1e-6..=1e12).contains(&low.abs().max(high.abs())) {
            cuts.push(float_key(low.midpoint(high)));
        }
    }
    let cut = cuts.into_iter().find(|cut| (first..last).contains(cut));
    let cut = cut.unwrap_or(first.midpoint(last).min(last - 1));
    vec![set.and(&Set::between(first, cut)), set.and(&Set::between(cut + 1, last))]
}
