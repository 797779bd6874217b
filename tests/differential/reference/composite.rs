//! Nodes that go through several children.

use btlang::Status::{self, Failure, Running, Success};

use super::Turn;
use super::instance::Instance;
use crate::ast::*;

impl<'a> Turn<'a, '_> {
    pub fn in_turn(&mut self, node: &Instance<'a>, goes_on: Status) -> Status {
        let order = &mut node.memory.borrow_mut().order;
        while let Some(&next) = order.first() {
            let answer = self.tick(&node.children[next]);
            if answer != goes_on {
                return answer;
            }
            order.remove(0);
        }
        goes_on
    }

    pub fn reactive(
        &mut self,
        node: &Instance<'a>,
        order: impl IntoIterator<Item = usize>,
        goes_on: Status,
        preempts: bool,
    ) -> Status {
        let running = node.running_child();
        for index in order {
            let outer = self.displaced.len();
            let displaced = running.filter(|&running| preempts && running != index);
            let displaced = displaced.map(|running| node.children[running].clone());
            self.displaced.extend(displaced.filter(|child| child.is_running.get()));
            let answer = self.tick(&node.children[index]);
            self.displaced.truncate(outer);
            if node.has_stopping_child() {
                self.stopping_rival = None;
                return self.once_stopped(node, if answer == Success { Success } else { Running });
            }
            if answer != goes_on {
                self.halt_children(node, Some(index));
                return self.once_stopped(node, answer);
            }
        }
        goes_on
    }

    pub fn ranking(
        &self,
        node: &Instance<'a>,
        margin: &'a Option<Expr>,
        arms: &'a [(Expr, Body)],
    ) -> Vec<usize> {
        let mut scores: Vec<f64> =
            arms.iter().map(|(score, _)| self.float(score, &node.scope).unwrap_or(f64::NAN)).collect();
        let mut order: Vec<usize> = (0..arms.len()).collect();
        if let (Some(margin), Some(running)) = (margin, node.running_child()) {
            scores[running] += self.float(margin, &node.scope).unwrap_or(0.0);
            order[..=running].rotate_right(1);
        }
        let score = |arm: usize| Some(scores[arm]).filter(|score| !score.is_nan());
        order.sort_by(|&a, &b| score(b).partial_cmp(&score(a)).unwrap());
        order
    }

    pub fn parallel(&mut self, node: &Instance<'a>, to_succeed: usize, to_fail: usize) -> Status {
        let finished = &mut node.memory.borrow_mut().finished;
        for (index, child) in node.children.iter().enumerate() {
            if finished.iter().any(|(done, _)| *done == index) {
                continue;
            }
            let answer = self.tick(child);
            finished.extend((answer != Running).then_some((index, answer)));
            let alike = finished.iter().filter(|(_, own)| *own == answer).count();
            if alike == if answer == Success { to_succeed } else { to_fail } {
                self.halt_children(node, None);
                return self.once_stopped(node, answer);
            }
        }
        Running
    }

    pub fn memory_sequence(&mut self, node: &Instance<'a>) -> Status {
        while let Some(child) = node.children.get(node.place.get()) {
            match self.tick(child) {
                Success => node.place.set(node.place.get() + 1),
                answer => return answer,
            }
        }
        node.place.set(0);
        Success
    }

    pub fn pipeline(&mut self, node: &Instance<'a>) -> Status {
        let (reached, mut answer) = (&mut node.memory.borrow_mut().reached, Success);
        for (index, child) in node.children.iter().enumerate() {
            *reached = index.max(*reached);
            answer = self.tick(child);
            match answer {
                Running if index == *reached => return Running,
                Failure => break,
                _ => {}
            }
        }
        self.halt_children(node, None);
        self.once_stopped(node, answer)
    }
}
