//! Line plots: a scale's terms, or a numeric table over one input.

use std::fmt::Write;

use super::axis::{Axis, Frame, Range, Values, number};
use super::svg::{self, Anchor, COLORS, LINE, Svg};
use super::{Detail, align_right, widest};
use crate::base::fuzzy::Shape;
use crate::front::ir::Scale;

pub struct Curves {
    pub(super) heading: Vec<String>,
    pub(super) across: Axis,
    pub(super) up: Range,
    pub(super) curves: Vec<Curve>,
}

pub(super) struct Curve {
    pub name: String,
    /// From left to right, as shares of the two sides. A height that is not finite is a gap.
    pub points: Vec<(f64, f64)>,
}

impl Curves {
    pub fn of_scale(scale: &Scale) -> Curves {
        let range = Range { low: scale.shapes.low, high: scale.shapes.high };
        let points = |shape: &Shape| {
            let steps = if shape.is_straight() { 1 } else { 240 };
            // With each corner and its neighbours, so that no spike is missed and a step is upright.
            let corners =
                shape.joints(range.low, range.high).into_iter().flat_map(|x| [x.next_down(), x, x.next_up()]);
            let mut places: Vec<f64> =
                (0..=steps).map(|step| range.at(f64::from(step) / f64::from(steps))).collect();
            places.extend(corners.filter(|x| (range.low..=range.high).contains(x)));
            places.sort_by(f64::total_cmp);
            places.into_iter().map(|x| (range.share(x), shape.degree(x))).collect()
        };
        let terms = scale.terms.iter().zip(&scale.shapes.terms);
        Curves {
            heading: vec![format!("scale {}", scale.name)],
            across: Axis { name: scale.name.text.clone(), values: Values::Numbers(range, 2) },
            up: Range { low: 0.0, high: 1.0 },
            curves: terms
                .map(|(name, shape)| Curve { name: name.text.clone(), points: points(shape) })
                .collect(),
        }
    }

    /// Each curve has a strip of its own, so that none hides another.
    pub fn text(&self) -> String {
        let (columns, rows) = (Detail::TEXT.across, if self.curves.len() == 1 { 10 } else { 3 });
        let (high, low) = (number(self.up.high), number(self.up.low));
        let indent = widest(self.curves.iter().map(|curve| &curve.name).chain([&high, &low]));
        let mut text = self.heading.join("\n") + "\n";
        for curve in &self.curves {
            text.push('\n');
            let heights = curve.heights(columns);
            for row in (0..rows).rev() {
                let (label, side) = match row {
                    0 => (low.as_str(), '┤'),
                    _ if row == rows - 1 => (high.as_str(), '┤'),
                    _ if row == rows / 2 => (curve.name.as_str(), '│'),
                    _ => ("", '│'),
                };
                let block = |height: &f64| match height.is_finite() {
                    true => {
                        let eighths = ((height * f64::from(rows) - f64::from(row)) * 8.0).round();
                        [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][eighths.clamp(0.0, 8.0) as usize]
                    }
                    false => '?',
                };
                let blocks: String = heights.iter().map(block).collect();
                _ = writeln!(text, "{} {side}{}", align_right(label, indent), blocks.trim_end());
            }
        }
        text + &self.across.ruler(indent + 1, columns)
    }

    pub fn svg(&self) -> String {
        let mut svg = Svg::default();
        let top = svg.heading(&self.heading);
        let up = Axis { name: String::new(), values: Values::Numbers(self.up, 2) };
        let mut frame = Frame::new(&self.across, &up, top, 560.0, 200.0);
        let names = self.name_places(&frame);
        frame.top += LINE * names.iter().map(|&(_, line)| line + 1).max().unwrap_or(0) as f64;
        frame.draw_grid(&mut svg, &up);
        frame.draw(&mut svg, &self.across, &up);
        for ((curve, (x, line)), color) in self.curves.iter().zip(names).zip(COLORS.iter().cycle()) {
            for piece in curve.points.split(|(_, y)| !y.is_finite()).filter(|piece| !piece.is_empty()) {
                let mut points: Vec<String> = piece.iter().map(|&(x, y)| frame.place(x, y)).collect();
                points.dedup();
                let (data, first) = (format!("M{}", points.join("L")), frame.x(piece[0].0));
                svg.path(
                    &format!("{data}V{}H{first:.1}z", frame.y(0.0)),
                    &format!(r#"fill="{color}" opacity=".12""#),
                );
                svg.line(&data, color);
            }
            let (y, (peak, height)) = (frame.top - 14.0 - LINE * line as f64, curve.peak());
            if self.curves.len() > 1 {
                let pointer = format!("M{:.1} {}V{:.1}", frame.x(peak), y + 8.0, frame.y(height));
                svg.path(&pointer, &format!(r#"stroke="{color}" stroke-dasharray="2 2""#));
            }
            svg.text(x, y, Anchor::Start, r#"class="ink""#, &curve.name);
        }
        svg.finish(&self.heading[0])
    }

    /// Each name stands over its curve's peak, on the lowest line with room. Gives its start and its line.
    fn name_places(&self, frame: &Frame) -> Vec<(f64, usize)> {
        let mut taken: Vec<(f64, f64, usize)> = Vec::new();
        for curve in &self.curves {
            let width = svg::width(&curve.name);
            let start = (frame.x(curve.peak().0) - width / 2.0).min(frame.x(1.0) - width).max(frame.left);
            let end = start + width + 8.0;
            let is_free =
                |line: &usize| taken.iter().all(|&(from, to, on)| on != *line || to <= start || end <= from);
            taken.push((start, end, (0..taken.len()).find(is_free).unwrap_or(taken.len())));
        }
        taken.into_iter().map(|(start, _, line)| (start, line)).collect()
    }
}

impl Curve {
    /// The middle of its highest stretch.
    fn peak(&self) -> (f64, f64) {
        let height = Range::of(self.points.iter().map(|&(_, y)| y)).map_or(0.0, |range| range.high);
        let top = self.points.iter().skip_while(|(_, y)| *y != height).take_while(|(_, y)| *y == height);
        (Range::of(top.map(|&(x, _)| x)).map_or(0.5, |range| range.at(0.5)), height)
    }

    /// Its height in each column. The peak always shows, however narrow.
    fn heights(&self, columns: usize) -> Vec<f64> {
        let last = (columns - 1) as f64;
        let height = |column: usize| {
            let x = column as f64 / last;
            let next = self.points.partition_point(|&(at, _)| at < x).min(self.points.len() - 1);
            let ((x0, y0), (x1, y1)) = (self.points[next.saturating_sub(1)], self.points[next]);
            if x1 <= x || x1 == x0 { y1 } else { y0 + (y1 - y0) * (x - x0) / (x1 - x0) }
        };
        let mut heights: Vec<f64> = (0..columns).map(height).collect();
        let (x, y) = self.peak();
        heights[(x * last).round() as usize] = y;
        heights
    }
}
