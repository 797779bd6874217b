//! Where and in what state soldiers start.

use std::fmt;

use super::LEAST_DRAWN;

/// Each soldier draws its own value from each pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub x: [Amount; 2],
    pub y: [Amount; 2],
    pub health: [Amount; 2],
    pub stamina: [Amount; 2],
}

/// Of a whole: a side of the field, or a class's maximum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Plain(f64),
    Percent(f64),
}

impl Amount {
    pub fn of(self, whole: f64) -> f64 {
        match self {
            Amount::Plain(amount) => amount,
            // The first is exact for all of any whole, and the second for 7% of 100.
            Amount::Percent(100.0) => whole,
            Amount::Percent(percent) => percent * whole / 100.0,
        }
    }
}

/// As a file has it.
impl fmt::Display for Amount {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Amount::Plain(amount) => write!(formatter, "{amount}"),
            Amount::Percent(percent) => write!(formatter, "\"{percent}%\""),
        }
    }
}

/// The paper's.
impl Default for Start {
    fn default() -> Start {
        let [anywhere, drawn] =
            [0.0, LEAST_DRAWN].map(|least| [Amount::Plain(least), Amount::Percent(100.0)]);
        Start { x: anywhere, y: anywhere, health: drawn, stamina: drawn }
    }
}
