//! Lines and dots from any data, on axes that fit them.

use super::axis::{Axis, Frame, Range, Values};
use super::label;
use super::svg::{self, Anchor, COLORS, LINE, Svg};

/// With more dots than this they are small and faint, so that a crowd shows as darker.
const FEW_DOTS: usize = 100;

pub struct Chart {
    /// A title, and the lines under it.
    pub heading: Vec<String>,
    pub x_label: String,
    pub y_label: String,
    /// Later ones are drawn over earlier ones.
    pub series: Vec<Series>,
}

pub struct Series {
    /// With none, it is not in the legend.
    pub name: String,
    pub mark: Mark,
    /// One that is not finite is left out.
    pub points: Vec<[f64; 2]>,
    /// Low and high for each point, or empty. It is shaded around a line, and a whisker through a dot.
    pub band: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Line,
    Dots,
}

impl Chart {
    pub fn svg(&self) -> String {
        let range = fitting(self.series.iter().flat_map(Series::finite_points).map(|[x, _]| x));
        self.draw(Values::Numbers(range, 2), range)
    }

    /// With names along the bottom. A point's x is the place of its name, counted from 0.
    pub fn svg_over(&self, names: &[String]) -> String {
        let range = Range { low: -0.5, high: names.len() as f64 - 0.5 };
        self.draw(Values::Names(names.iter().map(|name| label(name)).collect()), range)
    }

    fn draw(&self, x_values: Values, x_range: Range) -> String {
        let heights = self.series.iter().flat_map(Series::finite_points).map(|[_, y]| y);
        let ends = self.series.iter().flat_map(Series::spans).flatten().map(|[_, y]| y);
        let y_range = fitting(heights.chain(ends));
        let across = Axis { name: label(&self.x_label), values: x_values };
        let up = Axis { name: label(&self.y_label), values: Values::Numbers(y_range, 2) };
        let heading: Vec<String> = self.heading.iter().map(|line| label(line)).collect();

        let mut svg = Svg::default();
        let top = svg.heading(&heading) + LINE * 1.5;
        let frame = Frame::new(&across, &up, top, 560.0, 320.0);
        frame.draw_grid(&mut svg, &up);
        frame.draw(&mut svg, &across, &up);
        let place = |[x, y]: [f64; 2]| frame.place(x_range.share(x), y_range.share(y));
        let mut legend_y = frame.top + LINE / 2.0;
        for (series, color) in self.series.iter().zip(COLORS.iter().cycle()) {
            series.draw(&mut svg, color, place);
            if !series.name.is_empty() {
                series.draw_key(&mut svg, color, frame.x(1.0) + 16.0, legend_y);
                legend_y += LINE;
            }
        }
        svg.finish(heading.first().unwrap_or(&up.name))
    }
}

impl Series {
    fn finite_points(&self) -> impl Iterator<Item = [f64; 2]> + Clone {
        self.points.iter().copied().filter(is_finite)
    }

    /// The band's low and high points.
    fn spans(&self) -> impl Iterator<Item = [[f64; 2]; 2]> + Clone {
        let drawn =
            self.points.iter().zip(&self.band).filter(|(point, band)| is_finite(point) && is_finite(band));
        drawn.map(|(&[x, _], band)| band.map(|y| [x, y]))
    }

    fn draw(&self, svg: &mut Svg, color: &str, place: impl Fn([f64; 2]) -> String) {
        let points: Vec<String> = self.finite_points().map(&place).collect();
        let spans: Vec<[String; 2]> = self.spans().map(|span| span.map(&place)).collect();
        // A line that goes nowhere would not show.
        if self.mark == Mark::Line && points.iter().any(|point| *point != points[0]) {
            let (lows, highs) = (spans.iter().map(|span| &*span[0]), spans.iter().map(|span| &*span[1]));
            let outline: Vec<&str> = lows.chain(highs.rev()).collect();
            if !outline.is_empty() {
                svg.path(&format!("M{}z", outline.join("L")), &format!(r#"fill="{color}" opacity=".2""#));
            }
            return svg.line(&format!("M{}", points.join("L")), color);
        }
        for [low, high] in &spans {
            svg.line(&format!("M{low}m-4 0h8m-4 0L{high}m-4 0h8"), color);
        }
        for point in &points {
            dot(svg, point, color, points.len() <= FEW_DOTS);
        }
    }

    fn draw_key(&self, svg: &mut Svg, color: &str, x: f64, y: f64) {
        match self.mark {
            Mark::Line => svg.line(&format!("M{x} {y}h16"), color),
            Mark::Dots => dot(svg, &format!("{} {y}", x + 8.0), color, true),
        }
        svg.text(x + 16.0 + svg::width(" "), y, Anchor::Start, r#"class="ink""#, &label(&self.name));
    }
}

/// The round ends of a line with no length.
fn dot(svg: &mut Svg, point: &str, color: &str, is_large: bool) {
    let size = if is_large { r#"stroke-width="7""# } else { r#"stroke-width="4" stroke-opacity=".45""# };
    svg.path(&format!("M{point}h0"), &format!(r#"stroke="{color}" stroke-linecap="round" {size}"#));
}

fn is_finite(pair: &[f64; 2]) -> bool {
    pair.iter().all(|number| number.is_finite())
}

/// With round ends, and room around values that its labels could not tell apart.
fn fitting(values: impl Iterator<Item = f64> + Clone) -> Range {
    let Range { low, high } = Range::of(values).unwrap_or(Range { low: 0.0, high: 1.0 });
    let size = low.abs().max(high.abs());
    let room = if size < 1e-290 {
        1.0
    } else if high - low < size * 1e-9 {
        size / 10.0
    } else {
        0.0
    };
    Range { low: (low - room).max(f64::MIN), high: (high + room).min(f64::MAX) }.widened()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(mark: Mark, points: &[[f64; 2]]) -> String {
        let band = points.iter().map(|[_, y]| [*y, *y]).collect();
        let series = vec![Series { name: "<a>\u{1b}".into(), mark, points: points.to_vec(), band }];
        Chart { heading: Vec::new(), x_label: "x & y".into(), y_label: "y".into(), series }.svg()
    }

    #[test]
    fn any_points_lie_within_the_picture() {
        let cases: [&[[f64; 2]]; 7] = [
            &[],
            &[[3.0, 0.0]],
            &[[0.0, 5.0], [1.0, 5.0]],
            &[[1.0, 1.0], [1.0f64.next_up(), 1.0f64.next_down()]],
            &[[f64::MIN, f64::MAX], [f64::MAX, f64::MAX]],
            &[[0.0, 5e-324], [5e-324, 0.0]],
            &[[0.0, f64::NAN], [f64::INFINITY, 1.0], [1.0, 2.0]],
        ];
        for (points, mark) in cases.iter().flat_map(|points| [(points, Mark::Line), (points, Mark::Dots)]) {
            let text = drawn(mark, points);
            let document = roxmltree::Document::parse(&text).unwrap();
            let width: f64 = document.root_element().attribute("width").unwrap().parse().unwrap();
            for data in document.descendants().filter_map(|node| node.attribute("d")) {
                let numbers = data.split(|c| " MLmhvz".contains(c)).filter(|part| !part.is_empty());
                assert!(numbers.map(|it| it.parse::<f64>().unwrap()).all(|it| it.abs() < width), "{data}");
            }
        }
    }

    #[test]
    fn each_finite_point_is_a_dot_and_so_is_a_line_of_one() {
        let dots = |mark, points| drawn(mark, points).matches("h0\"").count();
        assert_eq!(dots(Mark::Line, &[[1.0, 2.0], [2.0, f64::NAN]]), 1);
        // One more is in the legend.
        assert_eq!(dots(Mark::Dots, &[[1.0, 2.0], [2.0, f64::NAN], [3.0, 1.0]]), 3);
    }
}
