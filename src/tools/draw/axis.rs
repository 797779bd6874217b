//! The sides of a plot, and the numbers on them.

use unicode_width::UnicodeWidthStr;

use super::svg::{self, Anchor, LINE, Svg};
use crate::front::ir::show_float;

#[derive(Clone, Copy)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    /// Of the finite ones.
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Option<Range> {
        let finite = values.filter(|value| value.is_finite());
        Some(Range { low: finite.clone().reduce(f64::min)?, high: finite.reduce(f64::max)? })
    }

    /// Exact at both ends.
    pub fn at(self, share: f64) -> f64 {
        self.low * (1.0 - share) + self.high * share
    }

    /// In halves, which cannot overflow.
    pub fn share(self, value: f64) -> f64 {
        (value / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0)
    }

    /// A round length, of which it holds no more than `parts`.
    fn step(self, parts: usize) -> f64 {
        let least = self.high / parts as f64 - self.low / parts as f64;
        let power = libm::pow(10.0, libm::log10(least).floor());
        let steps = [1.0, 2.0, 2.5, 5.0].map(|digits| digits * power);
        steps.into_iter().find(|&step| step >= least * 0.999).unwrap_or(10.0 * power)
    }

    /// With its ends moved out to round numbers.
    pub fn widened(self) -> Range {
        let step = self.step(5);
        let ends = [(self.low / step).floor(), (self.high / step).ceil()].map(|steps| rounded(steps * step));
        Range::of(ends.into_iter().chain([self.low, self.high])).unwrap_or(self)
    }

    /// The round numbers in it, which cut it into about `parts` or fewer.
    pub fn round_numbers(self, parts: usize) -> Vec<f64> {
        let step = self.step(parts);
        let first = (self.low / step).floor();
        let mut numbers: Vec<f64> =
            (0..parts + 2).map(|index| rounded((first + index as f64) * step)).collect();
        numbers.retain(|number| (self.low..=self.high).contains(number));
        numbers.dedup();
        numbers
    }
}

/// Without the noise in its last digits, or the sign of a zero.
pub fn rounded(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value) + 0.0
}

pub fn number(value: f64) -> String {
    show_float(rounded(value))
}

#[derive(Clone)]
pub struct Axis {
    pub name: String,
    pub values: Values,
}

#[derive(Clone)]
pub enum Values {
    /// So many samples, evenly spaced from end to end.
    Numbers(Range, usize),
    Names(Vec<String>),
}

impl Axis {
    /// The side of a plot that has only one input.
    pub fn none() -> Axis {
        Axis { name: String::new(), values: Values::Names(vec![String::new()]) }
    }

    pub fn len(&self) -> usize {
        match &self.values {
            Values::Numbers(_, samples) => *samples,
            Values::Names(names) => names.len(),
        }
    }

    /// Where a sample's cell starts, as a share of the side. A number's cell is centered on it.
    pub fn edge(&self, sample: usize) -> f64 {
        match &self.values {
            Values::Numbers(_, samples) => ((sample as f64 - 0.5) / (samples - 1) as f64).clamp(0.0, 1.0),
            Values::Names(names) => sample as f64 / names.len() as f64,
        }
    }

    /// Labels, each at a share of the side.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        match &self.values {
            Values::Numbers(range, _) => {
                range.round_numbers(5).into_iter().map(|value| (range.share(value), number(value))).collect()
            }
            Values::Names(names) => {
                let middle = |index: usize| (index as f64 + 0.5) / names.len() as f64;
                names.iter().enumerate().map(|(index, name)| (middle(index), name.clone())).collect()
            }
        }
    }

    /// The lines under a text plot that is `columns` wide, and has `indent` columns before its left side.
    pub fn ruler(&self, indent: usize, columns: usize) -> String {
        let (mut line, mut labels) = (vec!['─'; columns], String::new());
        for (share, label) in self.ticks() {
            let column = (share * (columns - 1) as f64).round() as usize;
            let start = (indent + 1 + column).saturating_sub(label.width() / 2);
            if labels.is_empty() || start > labels.width() {
                line[column] = '┬';
                labels += &(" ".repeat(start - labels.width()) + &label);
            }
        }
        let name = " ".repeat(indent + 1 + columns.saturating_sub(self.name.width()) / 2) + &self.name;
        format!("{}└{}\n{labels}\n{name}\n", " ".repeat(indent), String::from_iter(line))
    }
}

/// The part of a picture that lies between two axes.
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Frame {
    /// At least `width` by `height`, and as much more as the labels need.
    pub fn new(across: &Axis, up: &Axis, top: f64, width: f64, height: f64) -> Frame {
        let widest =
            |axis: &Axis| axis.ticks().iter().map(|(_, label)| svg::width(label)).fold(0.0, f64::max);
        let overhang = if let Values::Numbers(..) = across.values { widest(across) / 2.0 } else { 0.0 };
        Frame {
            left: svg::MARGIN + (widest(up) + 8.0).max(overhang),
            top,
            width: width.max((widest(across) + 16.0) * across.ticks().len() as f64),
            height: height.max((LINE + 4.0) * up.ticks().len() as f64),
        }
    }

    pub fn x(&self, share: f64) -> f64 {
        self.left + share * self.width
    }

    pub fn y(&self, share: f64) -> f64 {
        self.top + (1.0 - share) * self.height
    }

    /// As a path writes it.
    pub fn place(&self, x: f64, y: f64) -> String {
        format!("{:.1} {:.1}", self.x(x), self.y(y))
    }

    pub fn draw_grid(&self, svg: &mut Svg, up: &Axis) {
        let level =
            |(share, _): &(f64, String)| format!("M{} {:.0}h{}", self.left, self.y(*share), self.width);
        svg.path(&up.ticks().iter().map(level).collect::<String>(), r#"class="grid""#);
    }

    /// The name of `up` takes the line above the frame.
    pub fn draw(&self, svg: &mut Svg, across: &Axis, up: &Axis) {
        let (bottom, mut marks) = (self.y(0.0), String::new());
        svg.rect([self.left, self.top, self.width, self.height], r#"class="line" fill="none""#);
        for (share, label) in across.ticks() {
            marks += &format!("M{:.0} {bottom}v4", self.x(share));
            svg.text(self.x(share), bottom + 15.0, Anchor::Middle, r#"class="soft""#, &label);
        }
        svg.text(self.x(0.5), bottom + 15.0 + LINE, Anchor::Middle, r#"class="ink""#, &across.name);
        for (share, label) in up.ticks().into_iter().filter(|(_, label)| !label.is_empty()) {
            marks += &format!("M{} {:.0}h-4", self.left, self.y(share));
            svg.text(self.left - 8.0, self.y(share), Anchor::End, r#"class="soft""#, &label);
        }
        if !up.name.is_empty() {
            svg.text(svg::MARGIN, self.top - 18.0, Anchor::Start, r#"class="ink""#, &up.name);
        }
        svg.path(&marks, r#"class="line""#);
    }
}
