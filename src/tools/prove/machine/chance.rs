//! Draws, and the orders in which children are tried. An order is settled one child at a time, as far as it is needed.

use super::{Entry, Fork, Machine, Mode, Path};
use crate::base::Status;
use crate::compile::Field;
use crate::runtime::{CLOCK, Flow, Op, Slot, order_words, read_order, write_order};
use crate::tools::prove::symbolic::{Order, Set, Sort, Value};

/// In a range of more nanoseconds, no seed that can be found draws one certain value.
const TOO_MANY_TO_HIT: u64 = 1_000_000;

impl Machine<'_> {
    pub(super) fn draw_or_order(&mut self, path: &mut Path, op: Op) -> Result<Flow, Fork> {
        let node = &self.model.plan.nodes[self.model.origins[path.pc as usize]];
        match (op, node.find_slot(Field::Scores)) {
            (Op::Rank { at, count, favored, .. }, _) => {
                // Of equal scores the first in this order wins.
                let favored = path.state.words[usize::from(favored)];
                let mut children = Vec::from_iter(0..count);
                children.sort_by_key(|&child| u64::from(child) != favored);
                set_order(path, at, 0, &children);
            }
            (Op::Next { at, count, .. }, Some(scores)) => {
                let left = read_order(&path.state.words[usize::from(at)..], count.into()).1.to_vec();
                let score = |place: usize| path.state.get(scores + left[place]);
                let mut best = 0;
                for place in 1..left.len() {
                    if self.decide(
                        path,
                        score(place),
                        Order::GREATER | Order::SECOND_IS_NAN,
                        score(best),
                        Sort::Float,
                    )? {
                        best = place;
                    }
                }
                self.terms.spend(left.len() as u64);
                return Ok(self.go_on_with(path, op, best));
            }
            _ if matches!(self.mode, Mode::Narrow { seed: Some(_) }) => return self.really_draw(path, op),
            (Op::Shuffle { at, count }, _) => {
                self.note(|| Entry::Shuffled { at, count });
                set_order(path, at, 0, &Vec::from_iter(0..count));
            }
            (Op::Next { at, count, .. }, None) => {
                let left = read_order(&path.state.words[usize::from(at)..], count.into()).1.to_vec();
                let place = path.pick(left.len().max(1))?;
                if let Some(&child) = left.get(place) {
                    self.note(|| Entry::Tried { at, child });
                }
                return Ok(self.go_on_with(path, op, place));
            }
            (Op::DrawBelow { to, total }, _) => {
                let total = self.plain(path, path.state.get(total));
                let (_, most) =
                    self.range(path, total, Sort::Float).numbers(Sort::Float).ends().ok_or(Fork::DEAD_END)?;
                let drawn = self.fresh(path, path.pc as usize, Sort::Float, Set::between(0, most - 1));
                self.require(path, drawn, Order::LESS, total, Sort::Float)?;
                self.note(|| Entry::Drew(op, [total; 2], drawn));
                path.state.put(to, drawn);
            }
            (Op::DrawBetween { to, a, b }, _) => {
                let ends = [a, b].map(|slot| self.plain(path, path.state.get(slot)));
                let drawn = self.between(path, ends)?;
                self.note(|| Entry::Drew(op, ends, drawn));
                path.state.put(to, drawn);
            }
            _ => unreachable!("{op:?} neither draws nor orders"),
        }
        Ok(Flow::Next)
    }

    fn between(&mut self, path: &mut Path, [a, b]: [Value; 2]) -> Result<Value, Fork> {
        let (a, b) = if self.decide(path, a, Order::GREATER, b, Sort::Int)? { (b, a) } else { (a, b) };
        let (least, most) = self
            .range(path, a, Sort::Int)
            .or(&self.range(path, b, Sort::Int))
            .ends()
            .ok_or(Fork::DEAD_END)?;
        let margin = i64::from(self.mode != Mode::Wide && most.abs_diff(least) > TOO_MANY_TO_HIT);
        let drawn =
            self.fresh(path, path.pc as usize, Sort::Duration, Set::between(least + margin, most - margin));
        self.require(path, drawn, Order::GREATER | Order::EQUAL, a, Sort::Int)?;
        self.require(path, drawn, Order::LESS | Order::EQUAL, b, Sort::Int)?;
        Ok(drawn)
    }

    /// An operand that is open becomes one of its values.
    fn really_draw(&mut self, path: &mut Path, op: Op) -> Result<Flow, Fork> {
        let (operands, results) = match op {
            Op::DrawBelow { to, total } => (vec![total], to..to + 1),
            Op::DrawBetween { to, a, b } => (vec![a, b], to..to + 1),
            Op::Shuffle { at, count } => (Vec::new(), at..at + order_words(count.into()) as Slot),
            Op::Next { to, .. } => (Vec::new(), to..to + 1),
            _ => unreachable!("{op:?} draws nothing"),
        };
        for slot in operands {
            match self.plain(path, path.state.get(slot)) {
                Value::Open(id) => {
                    let plainest = path.state.facts.range(&self.terms, id).plainest(self.terms.sort(id));
                    return Err(Fork::among(id, [Set::point(plainest)]));
                }
                known if slot != CLOCK => path.state.put(slot, known),
                _ => return Err(Fork::DEAD_END),
            }
        }
        results.for_each(|slot| path.state.put(slot, Value::Known(0)));
        Ok(self.execute(path, op, Status::Success))
    }

    /// The child in this place among those that are left comes next. The order of the tried ones is forgotten.
    fn go_on_with(&self, path: &mut Path, op: Op, place: usize) -> Flow {
        let Op::Next { to, at, count } = op else { unreachable!("{op:?} tries no child") };
        let (tried, left) = read_order(&path.state.words[usize::from(at)..], count.into());
        let (done, mut children) = (tried.len(), [tried, left].concat());
        children[..done].sort_unstable();
        if !left.is_empty() {
            children[done..=done + place].rotate_right(1);
        }
        set_order(path, at, done, &children);
        path.state.put(to, Value::Known(0));
        self.execute(path, op, Status::Success)
    }
}

fn set_order(path: &mut Path, at: Slot, tried: usize, children: &[u16]) {
    (at..).take(order_words(children.len())).for_each(|slot| path.state.put(slot, Value::Known(0)));
    write_order(&mut path.state.words[usize::from(at)..], tried, children);
}
