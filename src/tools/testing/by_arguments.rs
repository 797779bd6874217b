//! What a test has given to one leaf: for certain arguments, or for all.

use std::collections::HashMap;

use crate::base::arithmetic::Word;

/// In a form in which equal values have equal bits. Nothing for one that is left out.
pub type Argument = Option<Word>;

/// Nothing for `_`.
pub type Wanted = Option<Argument>;

pub fn fits(wanted: &[Wanted], arguments: &[Argument]) -> bool {
    wanted.iter().zip(arguments).all(|(wanted, argument)| wanted.is_none_or(|wanted| wanted == *argument))
}

/// One with every argument comes first, then the latest with a `_`, then the plain one.
#[derive(Default)]
pub struct ByArguments<T> {
    given: Vec<T>,
    /// These hold places in `given`.
    exact: HashMap<Vec<Argument>, usize>,
    loose: Vec<(Vec<Wanted>, usize)>,
    plain: Option<usize>,
}

impl<T> ByArguments<T> {
    pub fn insert(&mut self, wanted: Option<Vec<Wanted>>, given: T) {
        let place = self.given.len();
        self.given.push(given);
        let Some(wanted) = wanted else { return self.plain = Some(place) };
        match wanted.iter().copied().collect() {
            Some(exact) => _ = self.exact.insert(exact, place),
            None => self.loose.push((wanted, place)),
        }
    }

    pub fn get(&self, arguments: &[Argument]) -> Option<&T> {
        Some(&self.given[self.place(arguments)?])
    }

    pub fn get_mut(&mut self, arguments: &[Argument]) -> Option<&mut T> {
        let place = self.place(arguments)?;
        Some(&mut self.given[place])
    }

    fn place(&self, arguments: &[Argument]) -> Option<usize> {
        let loose =
            || self.loose.iter().rfind(|(wanted, _)| fits(wanted, arguments)).map(|&(_, place)| place);
        self.exact.get(arguments).copied().or_else(loose).or(self.plain)
    }
}
