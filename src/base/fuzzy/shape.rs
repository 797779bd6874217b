//! Scales, and the shapes of their terms.

use super::Wide;

#[derive(Clone, Debug, Default)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    pub terms: Vec<Shape>,
}

impl Scale {
    /// Peaks at both ends and evenly between, each term falling to 0 at its neighbours' peaks.
    pub fn evenly_spaced(low: f64, high: f64, count: usize) -> Scale {
        let last = count - 1;
        let peak =
            |index: usize| if index == last { high } else { low + (high - low) * index as f64 / last as f64 };
        let term = |index| match index {
            0 => Shape::Straight(Shape::falling(low, peak(1))),
            _ if index == last => Shape::Straight(Shape::rising(peak(last - 1), high)),
            _ => Shape::Straight([peak(index - 1), peak(index), peak(index), peak(index + 1)]),
        };
        Scale { low, high, terms: (0..count).map(term).collect() }
    }

    /// NaN stays.
    pub fn clamp(&self, value: f64) -> f64 {
        if value.is_nan() { value } else { clamp(value, self.low, self.high) }
    }

    /// A place in the range at which a shape is highest. It never rises on the way from there to either end.
    pub fn summit(&self, shape: &Shape) -> f64 {
        match *shape {
            Shape::Straight([_, top, ..])
            | Shape::Smooth([_, top, ..])
            | Shape::Gaussian { mean: top, .. }
            | Shape::Bell { center: top, .. } => self.clamp(top),
            Shape::Sigmoid { slope, .. } if slope < 0.0 => self.low,
            Shape::Sigmoid { .. } => self.high,
        }
    }

    /// Whether a term is above 0 anywhere in the range.
    pub fn reaches(&self, term: usize) -> bool {
        let shape = &self.terms[term];
        shape.truth(self.summit(shape)) != Truth::Zero
    }

    /// Whether a term that reaches the range is above 0 at more than one point of it.
    pub fn has_area(&self, term: usize) -> bool {
        self.terms[term].has_area_between(self.low, self.high)
    }

    /// Each shape that is an outcome, with its rules. `terms` has each rule's outcome.
    pub(super) fn outcomes(&self, terms: &[usize]) -> impl Iterator<Item = (Shape, Vec<usize>)> {
        let mut rules = vec![Vec::new(); self.terms.len()];
        for (rule, &term) in terms.iter().enumerate() {
            rules[term].push(rule);
        }
        self.terms.iter().copied().zip(rules).filter(|(_, rules)| !rules.is_empty())
    }
}

/// NaN gives the lower bound, so the caller must watch for it.
#[inline(always)]
pub fn clamp(value: f64, low: f64, high: f64) -> f64 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}

/// A shape's corners are its left foot, the two ends of its top, and its right foot. A side that
/// stays level has both its corners at infinity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Straight([f64; 4]),
    Smooth([f64; 4]),
    Gaussian { mean: f64, deviation: f64 },
    Bell { center: f64, width: f64, slope: f64 },
    Sigmoid { center: f64, slope: f64 },
}

/// A degree in real arithmetic, where a curve's tail is never 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Truth {
    Zero,
    Between,
    One,
}

impl Shape {
    pub fn rising(from: f64, to: f64) -> [f64; 4] {
        [from, to, f64::INFINITY, f64::INFINITY]
    }

    pub fn falling(from: f64, to: f64) -> [f64; 4] {
        [f64::NEG_INFINITY, f64::NEG_INFINITY, from, to]
    }

    pub fn degree(&self, x: f64) -> f64 {
        match *self {
            Shape::Straight([a, b, c, d]) => ramp(x, a, b).min(ramp(-x, -d, -c)),
            Shape::Smooth([a, b, c, d]) => eased(ramp(x, a, b)) * (1.0 - eased(ramp(x, c, d))),
            Shape::Gaussian { mean, deviation } => {
                let distance = (x - mean) / deviation;
                libm::exp(-(distance * distance) / 2.0)
            }
            Shape::Bell { center, width, slope } => {
                1.0 / (1.0 + libm::pow(((x - center) / width).abs(), 2.0 * slope))
            }
            Shape::Sigmoid { center, slope } => 1.0 / (1.0 + libm::exp(-slope * (x - center))),
        }
    }

    #[inline]
    pub fn truth(&self, x: f64) -> Truth {
        match *self.corners() {
            [_, top_left, top_right, _] if top_left <= x && x <= top_right => Truth::One,
            [left, _, _, right] if x <= left || x >= right => Truth::Zero,
            [peak] if x == peak => Truth::One,
            _ => Truth::Between,
        }
    }

    /// Whether a step of `degree` leaves the range of an `f64`, though the degree itself may be moderate.
    #[inline]
    pub fn overflows_at(&self, x: f64) -> bool {
        matches!(*self, Shape::Bell { center, width, .. } if !((x - center) / width).is_normal())
    }

    /// The degree and 1 minus it, each with all its digits.
    pub fn degree_and_complement(&self, x: f64) -> (Wide, Wide) {
        match self.truth(x) {
            Truth::Zero => return (Wide::ZERO, Wide::ONE),
            Truth::One => return (Wide::ONE, Wide::ZERO),
            Truth::Between => {}
        }
        match *self {
            Shape::Straight(corners) => shares_of_side(corners, x),
            Shape::Smooth(corners) => {
                let (climbed, left) = shares_of_side(corners, x);
                let lesser = Wide::new(2.0) * climbed.min(left) * climbed.min(left);
                if climbed < left { (lesser, Wide::ONE - lesser) } else { (Wide::ONE - lesser, lesser) }
            }
            Shape::Gaussian { mean, deviation } => {
                let distance = Wide::new(x - mean) / Wide::new(deviation);
                let power = distance * distance * Wide::new(0.5);
                let is_linear = power.to_f64() < f64::EPSILON;
                (power.decay(), if is_linear { power } else { Wide::new(-libm::expm1(-power.to_f64())) })
            }
            Shape::Bell { center, width, slope } => {
                let distance = Wide::new(x - center).abs() / Wide::new(width);
                logistic(Wide::new(-2.0 * slope) * Wide::new(distance.ln()))
            }
            Shape::Sigmoid { center, slope } => logistic(Wide::new(slope) * Wide::new(x - center)),
        }
    }

    /// From one foot to the other.
    pub fn extent(&self) -> (f64, f64) {
        match *self {
            Shape::Straight([left, .., right]) | Shape::Smooth([left, .., right]) => (left, right),
            Shape::Gaussian { .. } | Shape::Bell { .. } | Shape::Sigmoid { .. } => {
                (f64::NEG_INFINITY, f64::INFINITY)
            }
        }
    }

    pub fn has_area_between(&self, from: f64, to: f64) -> bool {
        let (left, right) = self.extent();
        left.max(from) < right.min(to)
    }

    /// Where the degree reaches or leaves exactly 0 or 1, and so where its peak is. Some may be infinite.
    pub fn corners(&self) -> &[f64] {
        match self {
            Shape::Straight(corners) | Shape::Smooth(corners) => corners,
            Shape::Gaussian { mean: peak, .. } | Shape::Bell { center: peak, .. } => {
                std::slice::from_ref(peak)
            }
            Shape::Sigmoid { .. } => &[],
        }
    }
}

/// 0 up to `from`, 1 from `to` on. It divides, as multiplying by a slope would miss exact ties.
fn ramp(x: f64, from: f64, to: f64) -> f64 {
    if x >= to {
        1.0
    } else if x <= from {
        0.0
    } else {
        (x - from) / (to - from)
    }
}

/// How far `x` is from the foot and from the top of the side that it is on, as shares of that side.
fn shares_of_side([a, b, c, d]: [f64; 4], x: f64) -> (Wide, Wide) {
    let (foot, top) = if x < b { (a, b) } else { (d, c) };
    let width = Wide::new(top - foot);
    (Wide::new(x - foot) / width, Wide::new(top - x) / width)
}

/// The degree that has these log odds, and 1 minus it.
fn logistic(log_odds: Wide) -> (Wide, Wide) {
    let odds = log_odds.abs().decay();
    let (lesser, greater) = (odds / (Wide::ONE + odds), Wide::ONE / (Wide::ONE + odds));
    if log_odds < Wide::ZERO { (lesser, greater) } else { (greater, lesser) }
}

pub(super) fn eased(t: f64) -> f64 {
    if t <= 0.5 { 2.0 * t * t } else { 1.0 - 2.0 * (1.0 - t) * (1.0 - t) }
}
