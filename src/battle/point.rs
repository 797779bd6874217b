//! Places on the field.

/// In meters, from a corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn squared_distance(self, other: Point) -> f64 {
        let (x, y) = (other.x - self.x, other.y - self.y);
        x * x + y * y
    }

    pub fn distance(self, other: Point) -> f64 {
        self.squared_distance(other).sqrt()
    }

    /// `length` toward `goal` and never past it, or away from it if negative. A goal that is this
    /// very point is taken to lie along x, on the side of `facing`, which is 1 or -1.
    pub fn toward(self, goal: Point, length: f64, facing: f64) -> Point {
        let distance = self.distance(goal);
        let length = length.min(distance);
        let (x, y) = if distance > 0.0 {
            ((goal.x - self.x) / distance, (goal.y - self.y) / distance)
        } else {
            (facing, 0.0)
        };
        Point { x: self.x + x * length, y: self.y + y * length }
    }

    /// The nearest point of the field whose far corner is `corner`.
    pub fn within(self, corner: Point) -> Point {
        Point { x: self.x.clamp(0.0, corner.x), y: self.y.clamp(0.0, corner.y) }
    }
}
