//! Nodes that run a body again and again.

use btlang::Status::{self, Failure, Running, Success};

use super::Turn;
use super::instance::Instance;
use crate::ast::*;

impl<'a> Turn<'a, '_> {
    /// `repeat` counts successes, and `retry` failures.
    pub fn rounds(
        &mut self,
        node: &Instance<'a>,
        counted: Status,
        is_eager: bool,
        count: &'a Option<Expr>,
    ) -> Status {
        let left = &mut node.memory.borrow_mut().amount;
        let is_constant = count.as_ref().is_some_and(|count| self.agent.is_constant(count));
        while left.is_none_or(|left| left > 0) {
            let running = node.running_child();
            if running != Some(1) {
                let answer = self.tick(&node.children[0]);
                if answer != counted {
                    return answer;
                }
                *left = left.map(|left| left - 1);
                if *left == Some(0) {
                    break;
                }
            }
            if let Some(answer @ (Running | Failure)) =
                node.children.get(1).map(|recovery| self.tick(recovery))
            {
                return answer;
            }
            if !is_eager || !is_constant && running.is_none() {
                return Running;
            }
        }
        counted
    }

    /// Nothing if it needs what has no value.
    pub fn for_each(&mut self, node: &Instance<'a>, each: &'a Each) -> Option<Status> {
        let (body, length_on_entry) = (&node.children[0], node.memory.borrow().amount? as usize);
        while node.place.get() < length_on_entry {
            if !body.is_running.get() {
                let list = self.list(&each.list, &node.scope)?;
                if node.place.get() >= list.len() {
                    break;
                }
                body.scope.variable(&each.name).set(self.element(&list, node.place.get())?);
            }
            match self.tick(body) {
                Success => node.place.set(node.place.get() + 1),
                answer => return Some(answer),
            }
        }
        node.place.set(0);
        Some(Success)
    }

    pub fn every(&mut self, node: &Instance<'a>) -> Status {
        let (body, memory) = (&node.children[0], &mut *node.memory.borrow_mut());
        let (period, elapsed) = (memory.amount.unwrap(), self.agent.clock - memory.entered_at);
        let next = if period > 0 { (elapsed / period + 1).saturating_mul(period) } else { elapsed };
        if elapsed >= memory.due && self.tick(body) != Running {
            memory.due = next;
        }
        Running
    }
}
