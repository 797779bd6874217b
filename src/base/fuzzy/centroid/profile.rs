//! An outcome's shape as a share of its greatest degree in the range, which may be far out on a tail.

use crate::base::fuzzy::shape::eased;
use crate::base::fuzzy::{Scale, Shape, Wide};

#[derive(Debug)]
pub struct Profile {
    pub shape: Shape,
    /// Where in the range it is highest, and its degree there.
    pub summit: f64,
    pub peak: Wide,
    /// Of a bell or a sigmoid at the summit.
    log_odds: f64,
    /// The greater of `peak` and 1 minus that.
    greater_side: f64,
}

impl Profile {
    pub fn new(scale: &Scale, shape: Shape) -> Profile {
        let summit = scale.summit(&shape);
        let (peak, complement) = shape.degree_and_complement(summit);
        let greater_side = peak.max(complement).to_f64();
        Profile { shape, summit, peak, log_odds: log_odds(shape, summit, 0.0), greater_side }
    }

    pub fn is_straight(&self) -> bool {
        matches!(self.shape, Shape::Straight(_))
    }

    /// Between two of these, it is smooth and never turns. Some may not be finite.
    pub fn joints(&self) -> Vec<f64> {
        match self.shape {
            Shape::Smooth([a, b, c, d]) => vec![a, a.midpoint(b), b, c, c.midpoint(d), d],
            Shape::Sigmoid { center, .. } => vec![center],
            _ => self.shape.corners().to_vec(),
        }
    }

    /// At `anchor + offset`, which must be within its extent, and times a gain that is also given as a logarithm.
    ///
    /// The two are never added, so a shape may be narrower than the floats around it are apart.
    pub fn height(&self, anchor: f64, offset: f64, gain: f64, log_gain: f64) -> f64 {
        let past = |place: f64| (anchor - place) + offset;
        match self.shape {
            Shape::Straight(corners) => gain * self.climbed(corners, past),
            Shape::Smooth(corners) if self.peak.to_f64() <= 0.5 => {
                let climbed = self.climbed(corners, past);
                gain * climbed * climbed
            }
            Shape::Smooth([a, b, c, d]) => {
                gain * eased(share(past(a), b - a).min(share(-past(d), d - c))) / self.greater_side
            }
            Shape::Gaussian { mean, deviation } => {
                let (distance, lead) = (past(self.summit) / deviation, (self.summit - mean) / deviation);
                let drop = if distance == 0.0 { 0.0 } else { distance * (distance / 2.0 + lead) };
                libm::exp(log_gain - drop)
            }
            Shape::Bell { center, slope, .. } if self.log_odds < 0.0 => {
                let (distance, lead) = (past(self.summit).abs(), (self.summit - center).abs());
                let log_farther = match distance / lead {
                    f64::INFINITY => libm::log(distance) - libm::log(lead),
                    farther => libm::log1p(farther),
                };
                self.logistic(log_odds(self.shape, anchor, offset), log_gain - 2.0 * slope * log_farther)
            }
            Shape::Sigmoid { slope, .. } if self.log_odds < 0.0 => {
                self.logistic(log_odds(self.shape, anchor, offset), log_gain + slope * past(self.summit))
            }
            Shape::Bell { .. } | Shape::Sigmoid { .. } => {
                let log_odds = log_odds(self.shape, anchor, offset);
                self.logistic(log_odds, log_gain + log_odds.min(0.0))
            }
        }
    }

    /// As `height`, down to far below what the widest range could make up for.
    pub fn wide_height(&self, anchor: f64, offset: f64, gain: Wide) -> Wide {
        if matches!(self.shape, Shape::Straight(_) | Shape::Smooth(_)) {
            return gain * Wide::new(self.height(anchor, offset, 1.0, 0.0));
        }
        for log_lift in [0.0, 700.0, 1400.0] {
            let lifted = self.height(anchor, offset, 1.0, gain.ln() + log_lift);
            if lifted >= f64::MIN_POSITIVE {
                return Wide::new(lifted.min(f64::MAX)) * Wide::new(log_lift).decay();
            }
        }
        Wide::ZERO
    }

    /// The share of the way from a foot up to the summit.
    fn climbed(&self, [a, b, c, d]: [f64; 4], past: impl Fn(f64) -> f64) -> f64 {
        share(past(a), b.min(self.summit) - a).min(share(-past(d), d - c.max(self.summit)))
    }

    /// `log_scale` has all of the height that can be far from 1.
    fn logistic(&self, log_odds: f64, log_scale: f64) -> f64 {
        libm::exp(log_scale) / ((1.0 + libm::exp(-log_odds.abs())) * self.greater_side)
    }
}

/// From 0 to 1. It is 1 for an upright side, and for a missing one, whose width is NaN.
fn share(distance: f64, width: f64) -> f64 {
    if distance < width && width > 0.0 { distance.max(0.0) / width } else { 1.0 }
}

/// Of a bell or a sigmoid at `anchor + offset`.
fn log_odds(shape: Shape, anchor: f64, offset: f64) -> f64 {
    match shape {
        Shape::Sigmoid { center, slope } => slope * ((anchor - center) + offset),
        Shape::Bell { center, width, slope } => {
            let distance = ((anchor - center) + offset).abs();
            let widths = distance / width;
            -2.0 * slope
                * if widths.is_normal() { libm::log(widths) } else { libm::log(distance) - libm::log(width) }
        }
        _ => 0.0,
    }
}
