//! A tree as a picture.
//!
//! It grows to the right, as labels are wide, and reads downward, as its source does. Each leaf
//! has a row, and a parent stands to the left of its first child, so no two boxes can meet.

use std::fmt::Write;

use super::outline::{Item, Kind, Outline};
use super::svg::{self, Anchor, MARGIN, Svg};

const HEIGHT: f64 = 26.0;
/// What a label adds to the height of a box.
const LABEL: f64 = 18.0;
const GAP: f64 = 8.0;
const PADDING: f64 = 12.0;
/// Half the gap between a parent and its children, where its edges fork.
const STEM: f64 = 14.0;
const BEND: f64 = 8.0;

impl Outline {
    pub fn svg(&self) -> String {
        let mut svg = Svg::default();
        let mut edges = String::new();
        let places = self.places();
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

    /// The middle of each box's left side.
    fn places(&self) -> Vec<(f64, f64)> {
        let mut places = vec![(MARGIN, 0.0); self.items.len()];
        let (mut top, mut index) = (MARGIN, 0);
        for row in self.items.split_inclusive(|item| item.children.is_empty()) {
            if index > 0 && row[0].parent.is_none() {
                top += HEIGHT;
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

fn width(item: &Item) -> f64 {
    svg::width(&item.text).max(item.label.as_deref().map_or(0.0, svg::width)) + 2.0 * PADDING
}

fn height(item: &Item) -> f64 {
    if item.label.is_some() { HEIGHT + LABEL } else { HEIGHT }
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
    };
    svg.rect([x, top, width, height], look);
    if item.kind == Kind::Call {
        let bars = format!("M{} {top}v{height}M{} {top}v{height}", x + 5.0, x + width - 5.0);
        svg.path(&bars, r#"class="line""#);
    }
    let ink = if item.kind == Kind::Tree { r#"class="page" font-weight="bold""# } else { r#"class="ink""# };
    if let Some(label) = &item.label {
        svg.text(middle, y - LABEL / 2.0, Anchor::Middle, r#"class="ink" font-weight="bold""#, label);
        svg.text(middle, y + LABEL / 2.0, Anchor::Middle, ink, &item.text);
    } else {
        svg.text(middle, y, Anchor::Middle, ink, &item.text);
    }
}
