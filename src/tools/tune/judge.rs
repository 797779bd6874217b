//! What a search asks of a judge, and what it concludes from the answers.

use std::ops::Range;

use super::report::Measure;
use crate::host::Program;

pub trait Judge {
    type Error;

    /// How many it has, such as opponents. A program's score is its mean over them.
    fn cases(&self) -> usize;

    /// For each program in turn, a verdict on each occasion.
    fn judge(&mut self, programs: &[Program], occasions: &[Occasion]) -> Result<Vec<Verdict>, Self::Error>;
}

#[derive(Clone, Copy)]
pub struct Occasion {
    pub case: usize,
    pub seed: u64,
}

#[derive(Clone, Copy)]
pub struct Verdict {
    /// What is reported. Higher is better.
    pub score: f64,
    /// What the search follows. It may also tell a near miss from a rout.
    pub guide: f64,
}

#[cfg(any(test, feature = "cli"))]
impl Verdict {
    pub fn of(score: f64) -> Verdict {
        Verdict { score, guide: score }
    }
}

/// The file as it was and as it is found, on seeds that the search never saw.
pub struct Comparison {
    pub seeds: Range<u64>,
    /// For each case, the score on each seed.
    pub before: Vec<Vec<f64>>,
    pub after: Vec<Vec<f64>>,
}

impl Comparison {
    /// Before, after and the gain. The cases of one seed share their luck, so they count as one sample.
    pub fn measures(&self) -> [Measure; 3] {
        let [before, after] = [&self.before, &self.after].map(|cases| {
            Vec::from_iter(
                (0..cases[0].len())
                    .map(|seed| cases.iter().map(|it| it[seed] / cases.len() as f64).sum::<f64>()),
            )
        });
        [&before, &after, &differences(&after, &before)].map(|samples| Measure::of(samples))
    }
}

pub fn differences(these: &[f64], those: &[f64]) -> Vec<f64> {
    these.iter().zip(those).map(|(this, that)| this - that).collect()
}
