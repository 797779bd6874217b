//! The columns that a reader is asked for, and what their cells may hold.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::numbers::Numbers;
use super::quote;
use crate::base::arithmetic::Word;
use crate::base::words::one_of;

pub struct Wanted {
    pub name: String,
    pub kind: Kind,
    pub need: Need,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Required,
    Optional,
    /// It has its value from elsewhere, so it takes no place in a file without a header.
    Given,
    /// Under its name, or else among the last columns.
    Last,
}

pub enum Kind {
    Number,
    Choice(Choice),
}

impl Kind {
    /// Whatever the file's decimal mark turns out to be.
    pub(super) fn could_hold(&self, cell: &[u8], numbers: &mut Numbers) -> bool {
        str::from_utf8(cell).is_ok_and(|text| match self {
            Kind::Number => numbers.could_be(text),
            Kind::Choice(choice) => choice.find(text, &mut String::new()).is_some(),
        })
    }
}

/// Words, each of which stands for its position.
pub struct Choice {
    pub names: Vec<String>,
    exact: HashMap<String, Word>,
    /// Nothing where two differ only in letter case.
    folded: HashMap<String, Option<Word>>,
}

impl Choice {
    pub fn new(names: Vec<String>) -> Choice {
        let mut folded = HashMap::default();
        for (name, value) in names.iter().zip(0..) {
            folded.entry(fold(name).collect()).and_modify(|it| *it = None).or_insert(Some(value));
        }
        Choice { exact: names.iter().cloned().zip(0..).collect(), folded, names }
    }

    pub fn of_bool() -> Choice {
        let mut choice = Choice::new(vec!["false".into(), "true".into()]);
        choice.exact.extend([("0", 0), ("1", 1), ("0.0", 0), ("1.0", 1)].map(|(text, it)| (text.into(), it)));
        choice
    }

    /// `scratch` spares an allocation for each cell.
    pub fn read(&self, text: &str, scratch: &mut String) -> Result<Word, String> {
        self.find(text, scratch)
            .ok_or_else(|| format!("{} is not {}", quote(text.as_bytes()), one_of(&self.names)))
    }

    fn find(&self, text: &str, scratch: &mut String) -> Option<Word> {
        if let Some(&value) = self.exact.get(text) {
            return Some(value);
        }
        scratch.clear();
        scratch.extend(fold(text.trim()));
        *self.folded.get(scratch)?
    }
}

/// Without regard to letter case or normal form.
pub fn fold(text: &str) -> impl Iterator<Item = char> {
    text.nfc().flat_map(char::to_uppercase).flat_map(char::to_lowercase)
}
