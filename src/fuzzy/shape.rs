//! Scales, and the shapes of their terms.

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

    pub fn clamp(&self, value: f64) -> f64 {
        clamp(value, self.low, self.high)
    }
}

/// NaN counts as the lower bound.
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

fn eased(t: f64) -> f64 {
    if t <= 0.5 { 2.0 * t * t } else { 1.0 - 2.0 * (1.0 - t) * (1.0 - t) }
}
