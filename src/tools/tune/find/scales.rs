//! The knobs of scales.
//!
//! Equal places in a scale move as one, and all keep their order. So terms stay in order, those that
//! overlap go on overlapping, and no gap opens.

use super::Finder;
use super::literal::Literal;
use crate::base::fuzzy::{self, Shape, Truth};
use crate::front::check::SHAPES;
use crate::front::ir::{Id, Inference, Scale, Table};
use crate::front::syntax::ast::{self, Declaration, DeclarationKind, Reference};
use crate::tools::tune::knobs::{Knob, Number, Order, Role, SPREADS_IN_A_RANGE};
use crate::tools::tune::template::{Hole, Piece, Style};

/// Places stay this share of the range apart, unless they were nearer.
const GAP: f64 = 0.01;

/// A place's first step, as a share of the room for each term.
const SPREAD: f64 = 0.4;

/// A width or a slope may grow or shrink so many times.
const PROPORTION: f64 = 10.0;

/// A scale of more terms gets a line for each, along with its shapes.
const TERMS_ON_A_LINE: usize = 2;

impl Finder<'_> {
    /// Says whether any has knobs. With `only`, a scale stays if a table outside those uses it.
    pub(super) fn scales_of(
        &mut self,
        table: &Table,
        results: &[Id<Table>],
        only: Option<&Vec<Id<Table>>>,
    ) -> bool {
        let program = self.program;
        let mut has_knobs = false;
        for (id, scale) in program.scales.iter() {
            if !results.iter().any(|&result| uses(&program.tables[result], id)) {
                continue;
            }
            let mut others =
                program.tables.iter().filter(|(other, _)| only.is_some_and(|only| !only.contains(other)));
            let why = match (self.declaration(scale.name.span), others.find(|(_, other)| uses(other, id))) {
                (None, _) => "it is declared in another file".to_owned(),
                (_, Some((_, other))) if other.results.is_empty() => {
                    "`degree` or `strength` uses it too".to_owned()
                }
                (_, Some((_, other))) => {
                    format!("`{}` uses it too, and the rows say nothing of that", other.title())
                }
                (Some(declaration), None) if self.scale(declaration, scale) => {
                    self.found.scales.push(id);
                    has_knobs = true;
                    continue;
                }
                _ => "it has no number of its own that is free to move".to_owned(),
            };
            self.found
                .notes
                .push(format!("the scale `{}` of `{}` stays as it is, since {why}", scale.name, table.name));
        }
        has_knobs
    }

    /// Says whether it has knobs.
    fn scale(&mut self, declaration: &Declaration, scale: &Scale) -> bool {
        let DeclarationKind::Scale(syntax) = &declaration.kind else { return false };
        if self.found.knobs.parts.iter().any(|part| part.span == declaration.span) {
            return true;
        }
        let first = self.found.knobs.len();
        if syntax.terms[0].1.is_some() {
            self.written_shapes(syntax, &scale.shapes);
        } else if self.literal(&syntax.low).and(self.literal(&syntax.high)).is_some() {
            self.even_shapes(declaration, syntax, &scale.shapes);
        }
        self.found.knobs.end_part(first, Role::Scale, scale.name.text.clone(), declaration.span);
        self.found.knobs.len() > first
    }

    /// Terms without shapes get those that they stand for, with a knob for each peak.
    fn even_shapes(&mut self, declaration: &Declaration, syntax: &ast::Scale, scale: &fuzzy::Scale) {
        let peak = |term: &Shape| {
            term.corners()[1..3].iter().copied().find(|it| it.is_finite()).unwrap_or(scale.low)
        };
        let peaks: Vec<f64> = scale.terms.iter().map(peak).collect();
        let (first, count) = (self.found.knobs.len(), peaks.len());
        let gap = least_gap(scale, &peaks);
        for peak in peaks {
            // A third, say, has more digits than anyone would write.
            let number = Number::within(scale.low, scale.high, spread(scale));
            self.found.knobs.add(number.rounded(peak, 4), Knob::Number(number));
        }
        let knobs = first..first + count;
        self.found.knobs.orders.push(Order { knobs: knobs.clone(), gap: gap / 2.0 });

        let template = &mut self.found.template;
        let (text, line_end) = (&template.text, template.line_end());
        let is_one_line = !text[declaration.span.range()].contains(['\r', '\n', '/']);
        let breaks_lines = is_one_line && count > TERMS_ON_A_LINE;
        let open =
            syntax.high.span.end as usize + text[syntax.high.span.end as usize..].find('{').unwrap_or(0) + 1;
        let mut holes = Vec::new();
        let mut end = open;
        for (index, (name, _)) in syntax.terms.iter().enumerate() {
            if breaks_lines {
                holes.push((end..name.span.start as usize, vec![Piece::Text(format!("{line_end}  "))]));
            }
            let shape = if index == 0 {
                "falling"
            } else if index == count - 1 {
                "rising"
            } else {
                "triangle"
            };
            let mut pieces = Vec::new();
            for peak in index.saturating_sub(1)..count.min(index + 2) {
                pieces.push(Piece::Text(if pieces.is_empty() {
                    format!(" = {shape}(")
                } else {
                    ", ".into()
                }));
                pieces.push(Piece::Number(first + peak, Style::default()));
            }
            pieces.push(Piece::Text(")".into()));
            end = name.span.end as usize;
            holes.push((end..end, pieces));
        }
        if breaks_lines {
            holes.push((end..declaration.span.end as usize - 1, vec![Piece::Text(line_end.into())]));
        }
        template.holes.extend(holes.into_iter().map(|(place, pieces)| Hole {
            place,
            knobs: knobs.clone(),
            pieces,
        }));
    }

    fn written_shapes(&mut self, syntax: &ast::Scale, scale: &fuzzy::Scale) {
        let (mut places, mut others) = (Vec::new(), Vec::new());
        // The corners of a term that has a constant's name among its numbers.
        let mut pinned: Vec<f64> = Vec::new();
        for (call, shape) in syntax.terms.iter().flat_map(|(_, call)| call).zip(&scale.terms) {
            for (index, argument) in call.arguments.iter().flatten().enumerate() {
                match (self.literal(&argument.value), meaning(call, index)) {
                    (Some(literal), meaning @ (Meaning::Corner | Meaning::Center)) => {
                        places.push((literal, meaning))
                    }
                    (Some(literal), meaning) => others.push((literal, meaning)),
                    (None, Meaning::Corner | Meaning::Center) => pinned.extend(centers_or_corners(shape)),
                    (None, _) => {}
                }
            }
        }
        self.places(places, pinned, scale);
        for (literal, meaning) in others {
            if meaning == Meaning::Proportion && literal.value != 0.0 {
                self.add_proportion(literal, PROPORTION);
            } else if meaning == Meaning::Degree && 0.0 < literal.value && literal.value < 1.0 {
                let (least, most) = (GAP.min(literal.value), (1.0 - GAP).max(literal.value));
                self.add_literal(literal, Number::within(least, most, 1.0 / SPREADS_IN_A_RANGE));
            }
        }
    }

    fn places(&mut self, mut written: Vec<(Literal, Meaning)>, mut pinned: Vec<f64>, scale: &fuzzy::Scale) {
        written.sort_by(|a, b| a.0.value.total_cmp(&b.0.value));
        let corners = written.iter().filter(|(_, meaning)| *meaning == Meaning::Corner);
        pinned.extend(corners.map(|(literal, _)| literal.value).filter(|&place| !is_free(scale, place)));
        let all: Vec<f64> =
            written.iter().map(|(literal, _)| literal.value).chain(pinned.iter().copied()).collect();
        let (gap, first) = (least_gap(scale, &all), self.found.knobs.len());
        for equal in
            written.chunk_by(|a, b| a.0.value == b.0.value).filter(|it| !pinned.contains(&it[0].0.value))
        {
            let start = equal[0].0.value;
            // A curve still reaches into the range from outside it.
            let is_center = equal.iter().all(|(_, meaning)| *meaning == Meaning::Center);
            let margin = if is_center { (scale.high - scale.low) / 2.0 } else { -gap };
            let below =
                pinned.iter().filter(|&&it| it < start).fold(scale.low - margin, |low, it| low.max(it + gap));
            let above = pinned
                .iter()
                .filter(|&&it| it > start)
                .fold(scale.high + margin, |high, it| high.min(it - gap));
            let knob = self
                .found
                .knobs
                .add(start, Knob::Number(Number::within(below.min(start), above.max(start), spread(scale))));
            for (literal, _) in equal {
                self.found.template.add(
                    literal.place.clone(),
                    knob,
                    vec![Piece::Number(knob, literal.style)],
                );
            }
        }
        self.found.knobs.orders.push(Order { knobs: first..self.found.knobs.len(), gap });
    }

    /// One that keeps its sign, and never reaches 0.
    pub(super) fn add_proportion(&mut self, literal: Literal, times: f64) -> usize {
        let [near, far] = [literal.value / times, literal.value * times];
        let number = Number::within(near.min(far), near.max(far), literal.value.abs() / SPREADS_IN_A_RANGE);
        self.add_literal(literal, number)
    }
}

fn uses(table: &Table, id: Id<Scale>) -> bool {
    table.scales.contains(&Some(id))
        || matches!(table.inference, Inference::Shapes { scale, .. } if scale == id)
}

/// What one of a shape's numbers is.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Corner,
    Center,
    Proportion,
    Degree,
}

fn meaning(call: &Reference, index: usize) -> Meaning {
    let shape = call.name.text.as_str();
    if shape == "points" {
        return [Meaning::Corner, Meaning::Degree][index % 2];
    }
    let by_name =
        call.arguments.iter().flatten().nth(index).and_then(|it| Some(it.name.as_ref()?.text.as_str()));
    let by_position = || Some(*SHAPES.iter().find(|(name, _)| *name == shape)?.1.get(index)?);
    match by_name.or_else(by_position) {
        Some("a" | "b") if shape == "gaussian_trapezoid" => Meaning::Center,
        Some("a" | "b" | "c" | "d") => Meaning::Corner,
        Some("mean" | "center" | "c1" | "c2") => Meaning::Center,
        _ => Meaning::Proportion,
    }
}

fn centers_or_corners(shape: &Shape) -> Vec<f64> {
    match shape {
        Shape::Sigmoid { center, .. } => vec![*center],
        Shape::Sigmoids(sigmoids) => sigmoids.centers.to_vec(),
        Shape::GaussianTrapezoid { means, .. } => means.to_vec(),
        _ => shape.corners().iter().copied().filter(|it| it.is_finite()).collect(),
    }
}

/// A corner at an end of the range may move inward only if some term would still cover that end.
fn is_free(scale: &fuzzy::Scale, corner: f64) -> bool {
    let covers = |term: &Shape| term.truth(corner) != Truth::Zero && !term.jumps_at(corner);
    (scale.low < corner && corner < scale.high)
        || ([scale.low, scale.high].contains(&corner) && scale.terms.iter().any(covers))
}

fn spread(scale: &fuzzy::Scale) -> f64 {
    (scale.high - scale.low) * SPREAD / scale.terms.len() as f64
}

fn least_gap(scale: &fuzzy::Scale, places: &[f64]) -> f64 {
    let mut places = places.to_vec();
    places.sort_by(f64::total_cmp);
    let gaps = places.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0);
    gaps.fold((scale.high - scale.low) * GAP, f64::min)
}
