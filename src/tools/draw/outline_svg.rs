//! A tree as a picture.
//!
//! It grows to the right, as labels are wide, and reads downward, as its source does. Each leaf
//! has a row, and a parent stands to the left of its first child, so no two boxes can meet.

use std::fmt::Write;

use super::outline::{Item, Kind, Outline};
use super::svg::{self, Anchor, MARGIN, Svg};

const HEIGHT: f64 = 26.0;
/// What each further line adds to the height of a box.
const LINE: f64 = 18.0;
const GAP: f64 = 8.0;
const PADDING: f64 = 12.0;
/// Half the gap between a parent and its children, where its edges fork.
const STEM: f64 = 14.0;
const BEND: f64 = 8.0;

impl Outline {
    pub fn svg(&self) -> String {
        let mut svg = Svg::default();
        let mut edges = String::new();
        let places = self.places(&mut svg);
        for (item, &(x, y)) in self.items.iter().zip(&places) {
            if let Some(parent) = item.parent {
                let (from, level) = (places[parent].0 + width(&self.items[parent]), places[parent].1);
                let fork = from + STEM;
                _ = match y == level {
                    true => write!(edges, "M{from} {y}"),
                    false => write!(edges, "M{fork} {level}V{}q0 {BEND} {BEND} {BEND}", y - BEND),
                };
                if let Some(arm) = &item.arm {
                    let start = fork + STEM;
                    svg.text(start + 4.0, y, Anchor::Start, r#"class="ink" font-style="italic""#, arm);
                    _ = write!(edges, "H{start}m{} 0", svg::width(arm) + 8.0);
                }
                _ = write!(edges, "H{x}");
            }
            draw_box(&mut svg, item, x, y);
        }
        svg.path(&edges, r#"class="line" fill="none""#);
        svg.finish(&self.items[0].text)
    }

    /// The middle of each box's left side. A declaration's label is a sentence, so it is written above all its boxes.
    fn places(&self, svg: &mut Svg) -> Vec<(f64, f64)> {
        let mut places = vec![(MARGIN, 0.0); self.items.len()];
        let (mut top, mut index) = (MARGIN, 0);
        for row in self.items.split_inclusive(|item| item.children.is_empty()) {
            if index > 0 && row[0].parent.is_none() {
                top += HEIGHT;
            }
            if let (None, Some(label)) = (row[0].parent, &row[0].label) {
                svg.text(MARGIN, top + LINE / 2.0, Anchor::Start, r#"class="ink""#, label);
                top += LINE + GAP / 2.0;
            }
            let tallest = row.iter().map(height).fold(0.0, f64::max);
            for item in row {
                places[index].1 = top + tallest / 2.0;
                let arms = item.children.iter().filter_map(|&child| self.items[child].arm.as_ref());
                let room = arms.map(|arm| svg::width(arm) + 8.0 + STEM).fold(0.0, f64::max);
                let x = places[index].0 + width(item) + 2.0 * STEM + room;
                item.children.iter().for_each(|&child| places[child].0 = x);
                index += 1;
            }
            top += tallest + GAP;
        }
        places
    }
}

/// From the top, each with its style.
fn lines(item: &Item) -> impl Iterator<Item = (&str, &'static str)> {
    const BOLD: &str = r#" font-weight="bold""#;
    let own = if item.kind == Kind::Tree { BOLD } else { "" };
    let lines = [
        (item.label.as_deref().filter(|_| item.parent.is_some()), BOLD),
        (Some(&item.text), own),
        (item.note.as_deref(), r#" font-style="italic""#),
    ];
    lines.into_iter().filter_map(|(text, style)| Some((text?, style)))
}

fn width(item: &Item) -> f64 {
    lines(item).map(|(text, _)| svg::width(text)).fold(0.0, f64::max) + 2.0 * PADDING
}

fn height(item: &Item) -> f64 {
    HEIGHT + (lines(item).count() - 1) as f64 * LINE
}

/// Kinds differ in shape, and not only in color.
fn draw_box(svg: &mut Svg, item: &Item, x: f64, y: f64) {
    let (width, height) = (width(item), height(item));
    let (middle, top) = (x + width / 2.0, y - height / 2.0);
    let look = match item.kind {
        Kind::Tree => r#"class="ink" rx="3""#,
        Kind::Control => r#"class="control line""#,
        Kind::Condition => r#"class="condition line" rx="13" stroke-dasharray="4 3""#,
        Kind::Action => r#"class="action line" rx="13""#,
        Kind::Call => r#"class="call line""#,
        Kind::Table => r#"class="condition line" stroke-width="3""#,
    };
    svg.rect([x, top, width, height], look);
    if item.kind == Kind::Call {
        let bars = format!("M{} {top}v{height}M{} {top}v{height}", x + 5.0, x + width - 5.0);
        svg.path(&bars, r#"class="line""#);
    }
    let ink = if item.kind == Kind::Tree { "page" } else { "ink" };
    for (index, (text, style)) in lines(item).enumerate() {
        svg.text(
            middle,
            top + HEIGHT / 2.0 + index as f64 * LINE,
            Anchor::Middle,
            &format!(r#"class="{ink}"{style}"#),
            text,
        );
    }
}
