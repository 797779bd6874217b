//! A map as a picture. Its regions are outlined and named, so color is only a help.

use std::fmt::Write;

use super::axis::Frame;
use super::map::Map;
use super::svg::{self, Anchor, LINE, Svg};

/// On the classes' colors, which are the same in both themes.
const INK: &str = r##"fill="#111""##;

/// The cells, and where their edges fall in the picture.
struct Grid<'a> {
    rows: Vec<&'a [usize]>,
    xs: Vec<f64>,
    ys: Vec<f64>,
}

impl Map {
    pub fn svg(&self) -> String {
        let mut svg = Svg::default();
        let has_up = !self.up.name.is_empty();
        let top = svg.heading(&self.heading) + if has_up { LINE + 8.0 } else { 0.0 };
        let height = if self.up.len() < 6 { 60.0 * self.up.len() as f64 } else { 360.0 };
        let frame = Frame::new(&self.across, &self.up, top, 480.0, height);
        let grid = Grid {
            rows: self.legend.cells.chunks(self.across.len()).collect(),
            xs: (0..=self.across.len()).map(|at| frame.x(self.across.edge(at)).round()).collect(),
            ys: (0..=self.up.len()).map(|at| frame.y(self.up.edge(at)).round()).collect(),
        };
        for (line, (index, class)) in self.legend.shown().enumerate() {
            let fill = format!(r#"fill="{}""#, class.color);
            svg.path(&grid.area(index), &format!(r#"{fill} shape-rendering="crispEdges""#));
            let (x, y) = (frame.x(1.0) + 24.0, top + 10.0 + (LINE + 4.0) * line as f64);
            svg.rect([x, y - 10.0, 20.0, 20.0], &format!(r#"{fill} rx="3""#));
            svg.text(x + 10.0, y, Anchor::Middle, INK, &class.key.to_string());
            svg.text(x + 28.0, y, Anchor::Start, r#"class="ink""#, &class.name);
        }
        svg.path(&grid.borders(), r##"fill="none" stroke="#333" stroke-width=".8""##);
        for region in grid.regions() {
            let class = &self.legend.classes[grid.rows[region[0].0][region[0].1]];
            let key = class.key.to_string();
            let mut tries = [(&class.name, 16.0), (&class.name, 3.0), (&key, 2.0)].into_iter();
            if let Some(((x, y), name)) =
                tries.find_map(|(name, room)| Some((grid.place(&region, name, room)?, name)))
            {
                svg.text(x, y, Anchor::Middle, INK, name);
            }
        }
        frame.draw(&mut svg, &self.across, &self.up);
        svg.finish(&self.heading[0])
    }
}

/// A row and a column.
type Cell = (usize, usize);

impl Grid<'_> {
    fn area(&self, class: usize) -> String {
        let mut data = String::new();
        let mut row = 0;
        for same in self.rows.chunk_by(|a, b| a == b) {
            for (from, to) in runs(same[0].iter().map(|&cell| cell == class)) {
                let (left, right) = (self.xs[from], self.xs[to]);
                _ = write!(data, "M{left} {}H{right}V{}H{left}z", self.ys[row], self.ys[row + same.len()]);
            }
            row += same.len();
        }
        data
    }

    fn borders(&self) -> String {
        let mut data = String::new();
        for (pair, y) in self.rows.windows(2).zip(&self.ys[1..]) {
            for (from, to) in runs(pair[0].iter().zip(pair[1]).map(|(a, b)| a != b)) {
                _ = write!(data, "M{} {y}H{}", self.xs[from], self.xs[to]);
            }
        }
        for column in 1..self.rows[0].len() {
            for (from, to) in runs(self.rows.iter().map(|row| row[column - 1] != row[column])) {
                _ = write!(data, "M{} {}V{}", self.xs[column], self.ys[from], self.ys[to]);
            }
        }
        data
    }

    /// The connected stretches of one class.
    fn regions(&self) -> Vec<Vec<Cell>> {
        let mut unvisited: Vec<Vec<Option<usize>>> =
            self.rows.iter().map(|row| row.iter().copied().map(Some).collect()).collect();
        let mut regions = Vec::new();
        for start in
            (0..self.rows.len()).flat_map(|row| (0..self.rows[0].len()).map(move |column| (row, column)))
        {
            let Some(class) = unvisited[start.0][start.1].take() else { continue };
            let (mut region, mut done) = (vec![start], 0);
            while let Some(&(row, column)) = region.get(done) {
                let around = [
                    (row + 1, column),
                    (row.wrapping_sub(1), column),
                    (row, column + 1),
                    (row, column.wrapping_sub(1)),
                ];
                region.extend(around.into_iter().filter(|&(row, column)| {
                    let cell = unvisited.get_mut(row).and_then(|row| row.get_mut(column));
                    cell.and_then(|cell| cell.take_if(|other| *other == class)).is_some()
                }));
                done += 1;
            }
            regions.push(region);
        }
        regions
    }

    /// The point nearest the region's middle at which `name` lies inside it, with `room` all round.
    fn place(&self, region: &[Cell], name: &str, room: f64) -> Option<(f64, f64)> {
        let class = self.rows[region[0].0][region[0].1];
        let center = |&(row, column): &Cell| {
            (self.xs[column].midpoint(self.xs[column + 1]), self.ys[row].midpoint(self.ys[row + 1]))
        };
        let mut points: Vec<(f64, f64)> = region.iter().map(center).collect();
        let count = points.len() as f64;
        let middle = points.iter().fold((0.0, 0.0), |sum, (x, y)| (sum.0 + x / count, sum.1 + y / count));
        let distance = |(x, y): &(f64, f64)| (x - middle.0).abs() + (y - middle.1).abs();
        points.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let (half_width, half_height) = (svg::width(name) / 2.0 + room, 6.0 + room);
        [middle].into_iter().chain(points).find(|&(x, y)| {
            // Counted from 1, so that 0 and the last lie outside the frame.
            let [left, right] =
                [x - half_width, x + half_width].map(|x| self.xs.partition_point(|&edge| edge <= x));
            let [low, high] =
                [y + half_height, y - half_height].map(|y| self.ys.partition_point(|&edge| edge >= y));
            let is_clear = |row: &&[usize]| row[left - 1..right].iter().all(|&cell| cell == class);
            left > 0
                && low > 0
                && right < self.xs.len()
                && high < self.ys.len()
                && self.rows[low - 1..high].iter().all(is_clear)
                && region.contains(&(low - 1, left - 1))
        })
    }
}

/// Where each stretch of `true` starts and ends.
fn runs(flags: impl Iterator<Item = bool>) -> Vec<(usize, usize)> {
    let mut runs: Vec<(usize, usize)> = Vec::new();
    for (at, _) in flags.enumerate().filter(|&(_, flag)| flag) {
        match runs.last_mut() {
            Some((_, end)) if *end == at => *end += 1,
            _ => runs.push((at, at + 1)),
        }
    }
    runs
}
