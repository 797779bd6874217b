//! Halting, stopping and cleanups.

use btlang::Status::{self, Failure, Running, Success};

use super::Turn;
use super::instance::{Instance, What};
use crate::ast::*;

impl<'a> Turn<'a, '_> {
    pub fn halt(&mut self, node: &Instance<'a>) {
        if !node.is_running.get() || node.is_stopping.replace(true) && !self.is_hurried {
            return;
        }
        for child in &node.children {
            if self.is_hurried || !child.is_slow_cleanup() {
                self.halt(child);
            }
        }
        self.end_if_stopped(node);
    }

    pub fn halt_children(&mut self, node: &Instance<'a>, except: Option<usize>) {
        let others = node.children.iter().enumerate().filter(|(index, _)| Some(*index) != except);
        others.for_each(|(_, child)| self.halt(child));
    }

    /// Ticks the cleanups inside it, if it is stopping.
    pub fn go_on_stopping(&mut self, node: &Instance<'a>) {
        if !node.is_stopping.get() {
            return;
        }
        for child in &node.children {
            if child.is_slow_cleanup() && child.is_running.get() {
                self.tick(child);
            }
            self.go_on_stopping(child);
        }
        self.end_if_stopped(node);
    }

    fn end_if_stopped(&mut self, node: &Instance<'a>) {
        if let What::Node(Kind::SlowFinally(..)) = node.what
            && node.running_child().is_none()
            && !std::mem::replace(&mut node.memory.borrow_mut().has_begun_cleanup, true)
        {
            self.tick(&node.children[1]);
            if self.is_hurried {
                self.halt(&node.children[1]);
            }
        }
        if node.running_child().is_some() {
            return self.note_stopping(node);
        }
        node.is_running.set(false);
        node.is_stopping.set(false);
        node.settled.set(None);
        match node.what {
            _ if node.is_held_back.replace(false) => {}
            What::Node(Kind::Call(name, arguments)) => self.halt_action(node, name, arguments),
            What::Node(Kind::Decorator(Decorator::Cooldown, ..)) => self.begin_cooling(node),
            What::Node(Kind::Finally(..)) => self.clean_up(node),
            _ => {}
        }
    }

    /// For a node that has halted children, and would now give this answer.
    pub fn once_stopped(&self, node: &Instance<'a>, answer: Status) -> Status {
        if !node.has_stopping_child() {
            return answer;
        }
        node.settled.set(Some(answer).filter(|&answer| answer != Running));
        Running
    }

    /// For a node that waits. Gives its answer, or nothing if it is to be ticked as usual.
    pub fn wait_for_children(&mut self, node: &Instance<'a>) -> Option<Status> {
        node.children.iter().for_each(|child| self.go_on_stopping(child));
        if node.has_stopping_child() {
            return Some(Running);
        }
        match node.what {
            What::Node(Kind::Decorator(Decorator::RestartWhen, ..)) => {
                return Some(self.tick(&node.children[0]));
            }
            What::Node(Kind::Match { .. }) => node.memory.borrow_mut().outcome = None,
            _ => {}
        }
        node.settled.take()
    }

    pub fn clean_up(&mut self, node: &Instance<'a>) {
        let parent = std::mem::replace(&mut self.parent, "finally");
        let outer = std::mem::replace(&mut self.is_in_cleanup, true);
        for step in &node.children[1].children {
            self.tick(step);
            self.halt(step);
        }
        (self.parent, self.is_in_cleanup) = (parent, outer);
    }

    pub fn slow_finally(&mut self, node: &Instance<'a>) -> Status {
        if node.settled.get().is_none() {
            match self.tick(&node.children[0]) {
                Running => return Running,
                answer => node.settled.set(Some(answer)),
            }
            node.memory.borrow_mut().has_begun_cleanup = true;
        }
        if self.tick(&node.children[1]) == Running { Running } else { node.settled.take().unwrap() }
    }

    pub fn slow_cleanup(&mut self, cleanup: &Instance<'a>) -> Status {
        let outer = std::mem::replace(&mut self.is_in_cleanup, true);
        let first = cleanup.running_child().unwrap_or(0);
        let answer = if cleanup.is_running.get() && self.has_time_passed(cleanup) {
            self.halt_children(cleanup, None);
            Failure
        } else if cleanup.children[first..].iter().any(|line| self.tick(line) == Running) {
            Running
        } else {
            Success
        };
        self.is_in_cleanup = outer;
        answer
    }

    /// Halts the branch that a `priority` or `utility` has set aside.
    pub fn preempt(&mut self) {
        for branch in std::mem::take(&mut self.displaced) {
            self.halt(&branch);
            if branch.is_stopping.get() {
                self.stopping_rival = Some(branch);
            }
        }
    }

    /// Whether the node must wait for that branch, and then notes so.
    pub fn holds_back(&mut self, node: &Instance<'a>) -> bool {
        node.is_held_back.set(self.stopping_rival.is_some() && !self.is_in_cleanup);
        node.is_held_back.get()
    }
}
