//! Programs that are reactive nodes with short branches, for which the compiler has a number of short cuts.

use super::Generator;
use crate::ast::*;

impl Generator {
    pub(super) fn watchful(&mut self, depth: usize) -> Kind {
        use Composite::{Priority, ReactiveSelector, ReactiveSequence};

        let composite = self.pick(&[Priority, Priority, ReactiveSelector, ReactiveSequence]);
        let branches = self.several(2, 4, |own, _| {
            let kind = match own.below(6) {
                0..=3 => {
                    let (condition, body) = (own.flag(), own.several(1, 2, |own, _| own.short_step(depth)));
                    Kind::Guard { follows: true, condition, body, otherwise: None }
                }
                _ => return own.short_step(depth),
            };
            own.numbered(kind)
        });
        Kind::Composite(composite, branches)
    }

    fn short_step(&mut self, depth: usize) -> Node {
        let kind = match self.below(9) {
            0..=3 => self.action(),
            4 | 5 if depth > 0 => self.watchful(depth - 1),
            6 => self.halter(0),
            7 if let Some(assignment) = self.assignment() => assignment,
            _ => self.small_leaf(),
        };
        self.numbered(kind)
    }
}
