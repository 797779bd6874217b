//! What may change in a file, as plain numbers.

use std::ops::Range;

use crate::base::source::Span;

/// One for each knob. That of a choice is its option's index.
pub type Values = Vec<f64>;

/// A spread is about a quarter of what a number might reasonably cover.
pub const SPREADS_IN_A_RANGE: f64 = 4.0;

#[derive(Clone, Copy)]
pub enum Knob {
    Number(Number),
    /// Among so many options.
    Choice(usize),
}

#[derive(Clone, Copy)]
pub struct Number {
    pub low: f64,
    pub high: f64,
    /// The size of a first step.
    pub spread: f64,
    pub is_whole: bool,
}

impl Number {
    pub fn within(low: f64, high: f64, spread: f64) -> Number {
        Number { low, high, spread, is_whole: false }
    }

    /// At 0 digits, a step is about all that it might cover.
    pub fn rounded(&self, value: f64, digits: i32) -> f64 {
        let decimals =
            digits - (libm::log10(self.spread) + libm::log10(SPREADS_IN_A_RANGE * 1.001)).floor() as i32;
        rounded(value, if self.is_whole { decimals.min(0) } else { decimals }).clamp(self.low, self.high)
    }

    /// Mirrored at the ends, so that a search meets no level ground beyond them.
    pub fn folded(&self, value: f64) -> f64 {
        let slack = if self.is_whole { 0.5 } else { 0.0 };
        let (low, high) = (self.low - slack, self.high + slack);
        if (low..=high).contains(&value) {
            value
        } else if (high - low).is_finite() && low < high {
            high - ((value - low).rem_euclid(2.0 * (high - low)) - (high - low)).abs()
        } else {
            2.0 * value.clamp(low, high) - value
        }
    }
}

pub fn with(values: &[f64], knob: usize, value: f64) -> Values {
    let mut values = values.to_vec();
    values[knob] = value;
    values
}

/// By way of text, so that the result is the float that its digits stand for.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let text = format!("{}e{}", (value * libm::pow(10.0, decimals.into())).round(), -decimals);
    text.parse().unwrap_or(value) + 0.0
}

/// A setting, a rule's outcomes and weight, or a scale. It is changed only if that helps.
pub struct Part {
    pub name: String,
    /// Its text. Empty for a setting that the file does not mention.
    pub span: Span,
    pub knobs: Range<usize>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Setting,
    Scale,
    Rule,
}

/// The places of a scale, each at least `gap` above the one before.
pub struct Order {
    pub knobs: Range<usize>,
    pub gap: f64,
}

#[derive(Default)]
pub struct Knobs {
    pub all: Vec<Knob>,
    /// As the file has them.
    pub start: Values,
    pub parts: Vec<Part>,
    pub orders: Vec<Order>,
}

impl Knobs {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn add(&mut self, start: f64, knob: Knob) -> usize {
        self.all.push(knob);
        self.start.push(start);
        self.len() - 1
    }

    /// Of the knobs from `first` on, if there are any.
    pub fn end_part(&mut self, first: usize, role: Role, name: String, span: Span) {
        if first < self.len() {
            self.parts.push(Part { name, span, knobs: first..self.len(), role });
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = (usize, Number)> {
        self.all.iter().enumerate().filter_map(|(index, knob)| match *knob {
            Knob::Number(number) => Some((index, number)),
            Knob::Choice(_) => None,
        })
    }

    /// Each with how many options it has.
    pub fn choices(&self) -> impl Iterator<Item = (usize, usize)> {
        self.all.iter().enumerate().filter_map(|(index, knob)| match *knob {
            Knob::Number(_) => None,
            Knob::Choice(options) => Some((index, options)),
        })
    }

    pub fn has_changed(&self, values: &[f64], knobs: &Range<usize>) -> bool {
        values[knobs.clone()] != self.start[knobs.clone()]
    }

    /// With one whole number 1 more or less.
    pub fn neighbors(&self, values: &[f64]) -> impl Iterator<Item = Values> {
        let steps =
            self.numbers().filter(|(_, it)| it.is_whole).flat_map(|(knob, _)| [(knob, -1.0), (knob, 1.0)]);
        steps.map(|(knob, step)| with(values, knob, values[knob] + step)).filter(|values| self.allow(values))
    }

    /// With these as the file has them.
    pub fn restored(&self, values: &[f64], knobs: Range<usize>) -> Values {
        let mut restored = values.to_vec();
        restored[knobs.clone()].copy_from_slice(&self.start[knobs]);
        restored
    }

    /// Those that have changed.
    pub fn rounded(&self, values: &[f64], digits: i32) -> Values {
        let mut rounded = values.to_vec();
        for (index, number) in self.numbers().filter(|&(index, _)| values[index] != self.start[index]) {
            rounded[index] = number.rounded(values[index], digits);
        }
        rounded
    }

    /// Brings each number into its range, and each scale into order.
    pub fn confine(&self, values: &mut [f64]) {
        for Order { knobs, gap } in &self.orders {
            let places = &mut values[knobs.clone()];
            places.sort_by(f64::total_cmp);
            let ranges: Vec<Number> =
                self.numbers().filter(|it| knobs.contains(&it.0)).map(|it| it.1).collect();
            let mut least = f64::NEG_INFINITY;
            for (place, range) in places.iter_mut().zip(&ranges) {
                *place = place.max(range.low).max(least);
                least = *place + gap;
            }
            let mut most = f64::INFINITY;
            for (place, range) in places.iter_mut().zip(&ranges).rev() {
                *place = place.min(range.high).min(most);
                most = *place - gap;
            }
        }
        for (index, number) in self.numbers() {
            let value = if number.is_whole { values[index].round() } else { values[index] };
            values[index] = value.clamp(number.low, number.high);
        }
    }

    pub fn allow(&self, values: &[f64]) -> bool {
        // Adding a gap rounds.
        let is_kept = |Order { knobs, gap }: &Order| {
            values[knobs.clone()].windows(2).all(|pair| pair[1] - pair[0] >= gap * (1.0 - 1e-9))
        };
        self.orders.iter().all(is_kept)
            && self
                .numbers()
                .all(|(index, it)| values[index].is_finite() && (it.low..=it.high).contains(&values[index]))
    }
}
