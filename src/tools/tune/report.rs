//! What tuning gives back.

use std::fmt;
use std::ops::Range;

use crate::base::diagnostic::Diagnostics;

/// The outcome of a [`Tuning`](super::Tuning).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// The file with the better numbers in it. With no clear gain, it is the file as it was.
    pub text: String,
    /// What the search would change. `text` has these changes only if the gain is clear.
    pub changes: Vec<Change>,
    /// The mean score of the file as it was, on `seeds`.
    pub before: Measure,
    /// That of the file with the changes, on the same seeds.
    pub after: Measure,
    /// The difference, seed by seed.
    pub gain: Measure,
    /// The seeds of these three measures, which the search never saw.
    pub seeds: Range<u64>,
    /// The names of the file's tests that passed, and fail in `text`.
    pub broken_tests: Vec<String>,
}

impl Tuned {
    /// Whether all of the interval of [`Tuned::gain`] is above 0.
    pub fn has_clear_gain(&self) -> bool {
        self.gain.is_positive()
    }
}

/// A setting, a scale or a rule that tuning changes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// That of the setting, the scale, or the rule's table.
    pub name: String,
    /// In the original file, counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// A setting's value, a scale's terms, or a rule's outcomes and weight.
    pub before: String,
    /// The same, changed.
    pub after: String,
}

/// A value, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// The likeliest.
    pub value: f64,
    /// The low and the high end.
    pub interval: [f64; 2],
}

impl Measure {
    /// The mean of several samples, with Student's interval.
    pub(crate) fn of(samples: &[f64]) -> Measure {
        let (value, error) = mean_and_error(samples);
        // Fisher's expansion of the quantile, within 0.1% from five samples on.
        let (z, step) = (1.959_964, 1.0 / (samples.len() - 1) as f64);
        let t = z + step * (2.372_272 + step * (2.822_499 + step * (2.555_850 + step * 1.589_534)));
        Measure { value, interval: [value - t * error, value + t * error] }
    }

    pub(crate) fn is_positive(&self) -> bool {
        self.interval[0] > 0.0
    }
}

/// Equal samples have exactly their value as the mean, and no standard error.
pub fn mean_and_error(samples: &[f64]) -> (f64, f64) {
    let count = samples.len() as f64;
    let mean = samples[0] + samples.iter().map(|it| (it - samples[0]) / count).sum::<f64>();
    let length = samples.iter().fold(0.0, |length, it| libm::hypot(length, it - mean));
    (mean, length / (count * (count - 1.0).max(1.0)).sqrt())
}

/// Why a [`Tuning`](super::Tuning) gave nothing.
#[derive(Clone)]
#[non_exhaustive]
pub enum TuneError<E> {
    /// The file has errors, or what was named cannot be tuned.
    Program(Diagnostics),
    /// The judge's own error.
    Judge(E),
    /// The budget is too small, or the judge did not give one finite score for each trial.
    Misuse(String),
}

impl<E: fmt::Display> fmt::Display for TuneError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TuneError::Program(diagnostics) => diagnostics.fmt(f),
            TuneError::Judge(error) => write!(f, "the judge failed: {error}"),
            TuneError::Misuse(message) => f.write_str(message),
        }
    }
}

/// As readable as [`Diagnostics`], for `unwrap` and for `?` in `main`.
impl<E: fmt::Debug> fmt::Debug for TuneError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TuneError::Program(diagnostics) => diagnostics.fmt(f),
            TuneError::Judge(error) => f.debug_tuple("Judge").field(error).finish(),
            TuneError::Misuse(message) => f.write_str(message),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> std::error::Error for TuneError<E> {}
