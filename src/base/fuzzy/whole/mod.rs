//! Mamdani inference from the outcomes' whole shapes, each cut down to its rule's strength.
//!
//! The range is cut into stretches on which no outcome has a corner or turns.

mod bisector;
mod curved;
mod envelope;
mod figure;
mod mass;
mod maximum;
mod panel;
mod polynomial;
mod profile;
mod spike;
mod widthless;

use self::figure::{Cut, Figure};
use self::mass::Mass;
use self::profile::Profile;
use self::widthless::Widthless;
use super::row::Row;
use super::scratch::with_scratch;
use super::{Aggregate, Defuzzify, Mamdani, Scale, Wide};

/// Where a figure's mean height or its area is below this, underflow may have taken much of it.
const SPIKE: f64 = 1e-290;

#[derive(Debug)]
pub struct Whole {
    method: Mamdani,
    low: f64,
    high: f64,
    outcomes: Vec<Outcome>,
    stretches: Vec<Stretch>,
    widthless: Widthless,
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

impl Whole {
    /// `terms` has each rule's outcome, which must be above 0 somewhere in the range.
    pub fn new(scale: &Scale, terms: &[usize], method: Mamdani) -> Whole {
        let outcomes: Vec<Outcome> = scale
            .outcomes(terms)
            .map(|(shape, rules)| Outcome { profile: Profile::new(scale, shape), rules })
            .collect();
        let ends = scale
            .cut_at(outcomes.iter().flat_map(|outcome| outcome.profile.shape.joints(scale.low, scale.high)));
        let stretch = |(&from, &to): (&f64, &f64)| {
            let profiles = outcomes.iter().map(|outcome| &outcome.profile).enumerate();
            let present = profiles
                .filter(|(_, profile)| profile.shape.has_area_between(from, to))
                .map(|(index, profile)| (index, profile.toward_ends(from, to)));
            Stretch { from, to, present: present.collect() }
        };
        let stretches = ends.iter().zip(&ends[1..]).map(stretch).collect();
        let widthless = Widthless::new(&outcomes);
        Whole { method, low: scale.low, high: scale.high, outcomes, stretches, widthless }
    }

    /// Roughly the steps that one result takes if every rule fires.
    #[cfg(feature = "tools")]
    pub fn cost(&self) -> usize {
        let is_straight = self.outcomes.iter().all(|outcome| outcome.profile.is_straight());
        let steps_at_a_bend = if is_straight && self.method.aggregate == Aggregate::Max { 1 } else { 4 };
        let on_stretch = |stretch: &Stretch| {
            let bends: usize =
                stretch.present.iter().map(|&(index, _)| self.layers(&self.outcomes[index])).sum();
            (1 + bends) * stretch.present.len() * steps_at_a_bend
        };
        let passes = if self.method.defuzzify == Defuzzify::Centroid { 1 } else { 4 };
        passes * self.stretches.iter().map(on_stretch).sum::<usize>()
    }

    /// Nothing if no rule fires.
    pub fn of(&self, row: &Row) -> Option<f64> {
        let place = match self.method.defuzzify {
            Defuzzify::Centroid => self.centroid(row),
            Defuzzify::Bisector => self.with_figure(row, bisector::of).flatten(),
            Defuzzify::Maximum(among) if self.method.aggregate == Aggregate::Max => {
                maximum::of_outcomes(self, row).place(among)
            }
            Defuzzify::Maximum(among) => {
                self.with_figure(row, maximum::of_figure).and_then(|it| it.place(among))
            }
        };
        Some(place.or_else(|| self.widthless.of(self, row))?.clamp(self.low, self.high))
    }

    fn centroid(&self, row: &Row) -> Option<f64> {
        match self.with_figure(row, |figure| mass(figure, &self.stretches, 1.0))? {
            Mass { area, center } if area > SPIKE * (self.high - self.low).max(1.0) => Some(center),
            _ => spike::center(self, row, self.all_layers()),
        }
    }

    /// Nothing if no rule fires whose outcome has an area.
    fn with_figure<R>(&self, row: &Row, work: impl FnOnce(&Figure) -> R) -> Option<R> {
        with_scratch(self.outcomes.len(), |cuts| {
            with_scratch(self.all_layers(), |levels| Some(work(&Figure::new(self, row, cuts, levels)?)))
        })
    }

    fn all_layers(&self) -> usize {
        self.outcomes.iter().map(|outcome| self.layers(outcome)).sum()
    }

    /// How many cut-down shapes an outcome can have.
    fn layers(&self, outcome: &Outcome) -> usize {
        if self.method.aggregate == Aggregate::Max { 1 } else { outcome.rules.len() }
    }

    /// The greatest degree of an outcome's shape, cut down by the strongest of some of its rules.
    fn top(&self, outcome: &Outcome, rules: &[usize], row: &Row) -> Wide {
        self.method.implication.apply_wide(row.strongest(rules), outcome.profile.peak)
    }
}

impl Stretch {
    /// So far along it, from 0 to 1.
    fn place(&self, share: f64) -> f64 {
        if share == 1.0 { self.to } else { self.from + (self.to - self.from) * share }
    }

    /// Those of `present` whose rules fire, each with its cut.
    fn firing<'a>(&'a self, figure: &'a Figure) -> impl Iterator<Item = (usize, &'a Cut, Line)> {
        let present = self.present.iter().map(|&(outcome, line)| (outcome, &figure.cuts[outcome], line));
        present.filter(|(_, cut, _)| cut.top > 0.0)
    }
}

/// Of some stretches, each up to that share of its length.
#[inline(never)]
fn mass(figure: &Figure, stretches: &[Stretch], until: f64) -> Mass {
    match figure.whole.method.aggregate {
        _ if !figure.is_straight() => curved::mass(figure, stretches, until),
        Aggregate::Max => envelope::mass(figure, stretches, until),
        Aggregate::Probabilistic | Aggregate::Sum => polynomial::mass(figure, stretches, until),
    }
}

/// The height at a place from 0 to 1.
fn along([left, right]: Line, place: f64) -> f64 {
    left * (1.0 - place) + right * place
}
