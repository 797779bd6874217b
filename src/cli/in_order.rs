//! Results that come in any order, and are shown in that of their files.

use std::collections::HashMap;

pub struct InOrder<T> {
    next: usize,
    waiting: HashMap<usize, T>,
}

impl<T> InOrder<T> {
    pub fn new() -> InOrder<T> {
        InOrder { next: 0, waiting: HashMap::new() }
    }

    /// Gives the results whose turn has come. Positions count from 0.
    pub fn put(&mut self, position: usize, result: T) -> Vec<T> {
        self.waiting.insert(position, result);
        let mut due = Vec::new();
        while let Some(result) = self.waiting.remove(&self.next) {
            due.push(result);
            self.next += 1;
        }
        due
    }
}
