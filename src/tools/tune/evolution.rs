//! Draws generations of values, and learns from which were the better: numbers by CMA-ES, and choices by
//! moving their odds toward the same parents, as in CatCMA (Hamano et al., 2024).

use nalgebra::DVector;

use super::cma::Cma;
use super::knobs::{Knobs, Values};
use super::random::Random;

/// Enough for any search, and few enough for a judge's log to be read.
const DIGITS: i32 = 5;

/// How many choices a draw changes at first.
const FIRST_CHANGES: f64 = 8.0;

/// How many it still changes in the end, so that a wrong choice can be undone.
const LAST_CHANGES: f64 = 0.7;

/// Against noise, how far numbers may vary at the start and at the end, in first steps.
const WIDTHS: [f64; 2] = [4.0, 0.15];

/// Numbers that vary by less than this share of their first steps have settled.
const SETTLED: f64 = 1e-4;

pub struct Evolution<'a> {
    knobs: &'a Knobs,
    start: Values,
    numbers: Cma,
    /// Of each option of each choice.
    odds: Vec<Vec<f64>>,
    /// The generation that is out: each one's noise, and its values.
    drawn: Vec<(DVector<f64>, Values)>,
}

impl<'a> Evolution<'a> {
    pub fn new(knobs: &'a Knobs, start: &[f64]) -> Evolution<'a> {
        let change = FIRST_CHANGES / knobs.choices().count() as f64;
        let odds = |(knob, options): (usize, usize)| {
            let other = (change / (options - 1) as f64).min(0.8 / options as f64);
            let own = 1.0 - other * (options - 1) as f64;
            (0..options).map(|option| if option as f64 == start[knob] { own } else { other }).collect()
        };
        let numbers = Cma::new(knobs.numbers().count());
        Evolution {
            knobs,
            start: start.to_vec(),
            numbers,
            odds: knobs.choices().map(odds).collect(),
            drawn: Vec::new(),
        }
    }

    /// The least that a generation should have.
    pub fn usual_size(&self) -> usize {
        6 + (3.0 * libm::log(self.knobs.len() as f64)) as usize
    }

    pub fn draw(&mut self, size: usize, random: &mut Random) -> Vec<Values> {
        self.drawn.clear();
        for _ in 0..size {
            let (noise, point) = self.numbers.draw(random);
            let values = self.values(&point, |odds| {
                let mut left = random.share();
                odds.iter().position(|odds| (left -= odds, left < 0.0).1).unwrap_or(0)
            });
            self.drawn.push((noise, values));
        }
        self.drawn.iter().map(|(_, values)| values.clone()).collect()
    }

    /// The likeliest values.
    pub fn center(&self) -> Values {
        let likeliest =
            |odds: &[f64]| (0..odds.len()).max_by(|&a, &b| odds[a].total_cmp(&odds[b])).unwrap_or(0);
        self.values(&self.numbers.mean, likeliest)
    }

    fn values(&self, point: &DVector<f64>, mut choose: impl FnMut(&[f64]) -> usize) -> Values {
        let mut values = self.start.clone();
        for ((knob, number), offset) in self.knobs.numbers().zip(point) {
            values[knob] = number.folded(values[knob] + offset * number.spread);
        }
        for ((knob, _), odds) in self.knobs.choices().zip(&self.odds) {
            values[knob] = choose(odds) as f64;
        }
        tidy(self.knobs, values)
    }

    /// `scores` are those of the last generation. Higher is better, and what could not be tried has none.
    pub fn learn(&mut self, scores: &[Option<f64>]) {
        if scores[0].is_some() && scores.iter().all(|score| *score == scores[0]) {
            // Level ground far from the best is the usual cause. Around the best, there is no harm.
            return self.numbers.widen();
        }
        let mut ranking: Vec<(usize, f64)> =
            scores.iter().enumerate().filter_map(|(index, it)| Some((index, (*it)?))).collect();
        if ranking.is_empty() {
            return self.retreat();
        }
        ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranking.truncate(scores.len() / 2);
        let worth = |rank: usize| libm::log((ranking.len() as f64 + 0.5) / (rank + 1) as f64);
        let total: f64 = (0..ranking.len()).map(worth).sum();
        let parents: Vec<_> =
            ranking.iter().enumerate().map(|(rank, it)| (worth(rank) / total, &self.drawn[it.0])).collect();
        self.numbers.learn(&Vec::from_iter(parents.iter().map(|(weight, (noise, _))| (*weight, noise))));

        // More parents say more.
        let rate = (parents.len() as f64 / 80.0).clamp(0.1, 0.3);
        let floor = (LAST_CHANGES / self.odds.len() as f64).min(0.2);
        for ((knob, options), odds) in self.knobs.choices().zip(&mut self.odds) {
            odds.iter_mut().for_each(|odds| *odds *= 1.0 - rate);
            parents.iter().for_each(|(weight, (_, values))| odds[values[knob] as usize] += rate * weight);
            odds.iter_mut().for_each(|odds| *odds = odds.max(floor / (options - 1) as f64));
            let total: f64 = odds.iter().sum();
            odds.iter_mut().for_each(|odds| *odds /= total);
        }
    }

    /// None could be tried, so the next ones stay nearer to the start, which can.
    fn retreat(&mut self) {
        self.numbers.retreat();
        for ((knob, _), odds) in self.knobs.choices().zip(&mut self.odds) {
            odds.iter_mut().for_each(|odds| *odds /= 2.0);
            odds[self.start[knob] as usize] += 0.5;
        }
    }

    /// Noise keeps the steps long, and long steps blur a narrow peak. `progress` is from 0 to 1.
    pub fn cool(&mut self, progress: f64) {
        let [first, last] = WIDTHS;
        self.numbers.narrow_to(first * libm::pow(last / first, progress));
    }

    pub fn has_settled(&self) -> bool {
        self.numbers.width() < SETTLED && self.odds.is_empty()
    }
}

pub fn tidy(knobs: &Knobs, mut values: Values) -> Values {
    knobs.confine(&mut values);
    let rounded = knobs.rounded(&values, DIGITS);
    if knobs.allow(&rounded) { rounded } else { values }
}
