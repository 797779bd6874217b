//! Mamdani inference: the centroid of the outcomes' whole shapes, each cut down to its rule's strength.
//!
//! The range is cut into stretches on which no outcome has a corner or turns.

mod curved;
mod envelope;
mod figure;
mod mass;
mod panel;
mod polynomial;
mod profile;
mod spike;

use self::figure::{Cut, Figure};
use self::mass::Mass;
use self::profile::Profile;
use super::average::among;
use super::row::Row;
use super::scratch::with_scratch;
use super::{And, Or, Scale, Wide};

/// Where a figure's mean height or its area is below this, underflow may have taken much of it.
const SPIKE: f64 = 1e-290;

#[derive(Debug)]
pub struct Centroid {
    implication: And,
    aggregate: Or,
    low: f64,
    high: f64,
    outcomes: Vec<Outcome>,
    stretches: Vec<Stretch>,
}

/// A term that some rules give.
#[derive(Debug)]
struct Outcome {
    profile: Profile,
    rules: Vec<usize>,
}

#[derive(Debug)]
struct Stretch {
    from: f64,
    to: f64,
    /// Each outcome that is above 0 here, with its profile's height toward both ends.
    present: Vec<(usize, Line)>,
}

/// The heights at two ends.
type Line = [f64; 2];

impl Centroid {
    /// `terms` has each rule's outcome, which must be above 0 somewhere in the range.
    pub fn new(scale: &Scale, terms: &[usize], implication: And, aggregate: Or) -> Centroid {
        let outcomes: Vec<Outcome> = scale
            .outcomes(terms)
            .map(|(shape, rules)| Outcome { profile: Profile::new(scale, shape), rules })
            .collect();
        let mut ends: Vec<f64> = outcomes.iter().flat_map(|outcome| outcome.profile.joints()).collect();
        ends.retain(|&x| scale.low < x && x < scale.high);
        ends.extend([scale.low, scale.high]);
        ends.sort_by(f64::total_cmp);
        ends.dedup();
        let stretch = |(&from, &to): (&f64, &f64)| {
            let profiles = outcomes.iter().map(|outcome| &outcome.profile).enumerate();
            let present = profiles
                .filter(|(_, profile)| profile.shape.has_area_between(from, to))
                .map(|(index, profile)| (index, [from, to].map(|x| profile.height(x, 0.0, 1.0, 0.0))));
            Stretch { from, to, present: present.collect() }
        };
        let stretches = ends.iter().zip(&ends[1..]).map(stretch).collect();
        Centroid { implication, aggregate, low: scale.low, high: scale.high, outcomes, stretches }
    }

    /// Roughly the steps that one result takes if every rule fires.
    #[cfg(feature = "cli")]
    pub fn cost(&self) -> usize {
        let is_straight = self.outcomes.iter().all(|outcome| outcome.profile.is_straight());
        let steps_at_a_bend = if is_straight && self.aggregate == Or::Max { 1 } else { 4 };
        let on_stretch = |stretch: &Stretch| {
            let bends: usize =
                stretch.present.iter().map(|&(index, _)| self.layers(&self.outcomes[index])).sum();
            (1 + bends) * stretch.present.len() * steps_at_a_bend
        };
        self.stretches.iter().map(on_stretch).sum()
    }

    /// Nothing if no rule fires.
    pub fn of(&self, row: &Row) -> Option<f64> {
        let layers = self.outcomes.iter().map(|outcome| self.layers(outcome)).sum();
        let mass = with_scratch(self.outcomes.len(), |cuts| {
            with_scratch(layers, |levels| Some(mass(&Figure::new(self, row, cuts, levels)?)))
        });
        let center = match mass {
            Some(Mass { area, center }) if area > SPIKE * (self.high - self.low).max(1.0) => center,
            Some(_) => spike::center(self, row, layers).or_else(|| self.of_points(row))?,
            None => return self.of_points(row),
        };
        Some(center.clamp(self.low, self.high))
    }

    /// How many cut-down shapes an outcome can have.
    fn layers(&self, outcome: &Outcome) -> usize {
        if self.aggregate == Or::Max { 1 } else { outcome.rules.len() }
    }

    /// The greatest degree of an outcome's shape, cut down by the strongest of some of its rules.
    fn top(&self, outcome: &Outcome, rules: &[usize], row: &Row) -> Wide {
        self.implication.apply_wide(row.strongest(rules), outcome.profile.peak)
    }

    /// For when the shapes have no width: the mean of their places, weighted by their heights.
    #[cold]
    fn of_points(&self, row: &Row) -> Option<f64> {
        let (mut moment, mut total) = (Wide::ZERO, Wide::ZERO);
        let (mut least, mut greatest) = (f64::INFINITY, f64::NEG_INFINITY);
        for (index, outcome) in self.outcomes.iter().enumerate() {
            let place = outcome.profile.summit;
            let is_here = |other: &&Outcome| other.profile.summit == place;
            if self.outcomes[..index].iter().any(|earlier| is_here(&earlier)) {
                continue;
            }
            let mut height = Wide::ZERO;
            for outcome in self.outcomes[index..].iter().filter(is_here) {
                for rule in outcome.rules.chunks(1) {
                    height = self.aggregate.apply_wide(height, self.top(outcome, rule, row));
                }
            }
            if !height.is_zero() {
                (moment, total) = (moment + height * Wide::new(place), total + height);
                (least, greatest) = (least.min(place), greatest.max(place));
            }
        }
        if total.is_zero() { None } else { Some(among((moment / total).to_f64(), least, greatest)) }
    }
}

impl Stretch {
    /// Those of `present` whose rules fire, each with its cut.
    fn firing<'a>(&'a self, figure: &'a Figure) -> impl Iterator<Item = (usize, &'a Cut, Line)> {
        let present = self.present.iter().map(|&(outcome, line)| (outcome, &figure.cuts[outcome], line));
        present.filter(|(_, cut, _)| cut.top > 0.0)
    }
}

#[inline(never)]
fn mass(figure: &Figure) -> Mass {
    match figure.centroid.aggregate {
        _ if !figure.is_straight() => curved::mass(figure),
        Or::Max => envelope::mass(figure),
        Or::Probabilistic => polynomial::mass(figure),
    }
}

/// The height at a place from 0 to 1.
fn along([left, right]: Line, place: f64) -> f64 {
    left * (1.0 - place) + right * place
}
