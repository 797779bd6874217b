//! Another format's names as ours.

use std::collections::{HashMap, HashSet};

use pest::unicode::{XID_CONTINUE, XID_START};
use unicode_normalization::UnicodeNormalization;

use crate::base::limits;
use crate::front::syntax::vocabulary::RESERVED;

/// Leaves room for what tells repeats apart.
const LONGEST: usize = limits::NAME_CHARACTERS - 15;

/// The names of one scope.
pub struct Names {
    taken: HashSet<String>,
    /// How often each name has been found taken.
    repeats: HashMap<String, usize>,
}

impl Names {
    /// It gives out neither these words nor the reserved ones.
    pub fn without<'a>(words: impl IntoIterator<Item = &'a str>) -> Names {
        let taken = words.into_iter().chain(RESERVED).chain(["_"]).map(str::to_owned).collect();
        Names { taken, repeats: HashMap::new() }
    }

    pub fn allowing(mut self, word: &str) -> Names {
        self.taken.remove(word);
        self
    }

    pub fn reserve<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        self.taken.extend(words.into_iter().map(str::to_owned));
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(name)
    }

    /// `name`, or else `name_`, `name_2`, `name_3` and so on.
    pub fn claim(&mut self, name: &str) -> String {
        let name: String = name.chars().take(LONGEST).collect();
        let mut candidate = name.clone();
        while !self.taken.insert(candidate.clone()) {
            let repeats = self.repeats.entry(name.clone()).or_default();
            *repeats += 1;
            candidate = if *repeats == 1 { format!("{name}_") } else { format!("{name}_{repeats}") };
        }
        candidate
    }

    /// The first of those that is also usable.
    pub fn claim_where(&mut self, name: &str, is_usable: impl Fn(&str) -> bool) -> String {
        loop {
            let candidate = self.claim(name);
            if is_usable(&candidate) {
                return candidate;
            }
        }
    }

    /// In order. One that needs no tidying keeps its spelling, whatever the others become.
    pub fn claim_all(&mut self, written: &[&str], tidy: fn(&str) -> String) -> Vec<String> {
        self.claim_all_where(written, tidy, |_| true)
    }

    pub fn claim_all_where(
        &mut self,
        written: &[&str],
        tidy: fn(&str) -> String,
        is_usable: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let mut names: Vec<String> = written.iter().map(|it| tidy(it)).collect();
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by_key(|&index| names[index] != written[index]);
        for index in order {
            names[index] = self.claim_where(&names[index], &is_usable);
        }
        names
    }
}

/// One `_` stands for each run of characters that a name cannot hold, and none at the ends: `dE(t)` is `dE_t`.
pub fn tidy(written: &str) -> String {
    let composed: String = written.nfc().collect();
    let words: Vec<&str> = composed.split(|c| !XID_CONTINUE(c)).filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    match name.chars().next() {
        None => "unnamed".to_owned(),
        Some(first) if first == '_' || XID_START(first) => name,
        Some(_) => format!("_{name}"),
    }
}

/// An `_` stands for each character that a name cannot hold, so that code can link by what is left.
pub fn spell(written: &str) -> String {
    let name: String = written.nfc().map(|c| if XID_CONTINUE(c) { c } else { '_' }).collect();
    if name.starts_with(|first| first == '_' || XID_START(first)) { name } else { format!("_{name}") }
}

/// As [`tidy`], where a sign is all that tells `-big` from `+big`, or `<5` from `>5`.
pub fn tidy_signed(written: &str) -> String {
    let unsigned = written.trim_start().trim_start_matches(['+', '-', '<', '>']);
    let signs = written[..written.len() - unsigned.len()].trim_start();
    let spell = |sign| match sign {
        '+' => "plus ",
        '-' => "minus ",
        '<' => "under ",
        _ => "over ",
    };
    let spelt: String = signs.chars().map(spell).collect();
    tidy(&(spelt + unsigned))
}

/// `food_quality` is `FoodQuality`.
pub fn capitalized(name: &str) -> String {
    let mut joined = String::new();
    for word in name.split('_') {
        let mut letters = word.chars();
        joined.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        joined.extend(letters);
    }
    tidy(&joined)
}
