//! Rounds numbers for reading, but never so that they contradict what was decided on them.

use crate::front::ir::show_float;

/// Decimals, if nothing asks for more. Below 1, it is one more significant digit than this.
const USUAL: usize = 2;
/// Characters. No shorter fraction has more decimals than those.
const SHORT: usize = "1.23".len();
/// With so many, every `f64` is itself.
const ALL: usize = 16;

pub struct Figures {
    decimals: usize,
    /// They stand in the source with all their digits. In order.
    constants: Vec<f64>,
}

impl Figures {
    /// Rounding keeps the order of numbers that it keeps apart.
    pub fn telling_apart(read: &[&str], mut constants: Vec<f64>) -> Figures {
        constants.sort_by(f64::total_cmp);
        let mut numbers: Vec<f64> =
            read.iter().filter_map(|it| it.parse().ok()).chain(constants.clone()).collect();
        numbers.retain(|number| number.is_finite());
        numbers.sort_by(f64::total_cmp);
        numbers.dedup();
        let are_apart = |decimals| {
            numbers.iter().map(|&number| rounded(number, decimals)).is_sorted_by(|low, high| low < high)
        };
        Figures { decimals: (USUAL..ALL).find(|&decimals| are_apart(decimals)).unwrap_or(ALL), constants }
    }

    /// Any value but a fraction stays as it is, and no fraction becomes a whole number.
    pub fn short(&self, value: &str) -> String {
        match value.parse::<f64>() {
            Ok(number)
                if value.len() > SHORT
                    && number.fract().abs() > 0.0
                    && self.constants.binary_search_by(|it| it.total_cmp(&number)).is_err() =>
            {
                let mut shorter = (self.decimals..ALL).map(|decimals| rounded(number, decimals));
                show_float(shorter.find(|it| it.fract() != 0.0).unwrap_or(number))
            }
            _ => value.to_owned(),
        }
    }
}

fn rounded(number: f64, decimals: usize) -> f64 {
    if number.fract() == 0.0 {
        return number;
    }
    let text =
        if number.abs() < 1.0 { format!("{number:.decimals$e}") } else { format!("{number:.decimals$}") };
    text.parse().unwrap_or(number)
}

#[test]
fn rounding_keeps_what_a_comparison_saw() {
    let short = |read: &[&str], constants: &[f64]| {
        let figures = Figures::telling_apart(read, constants.to_vec());
        read.iter().map(|value| figures.short(value)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        short(&["19.963333", "0.00123456", "12345.678", "1e-30"], &[20.0]),
        "19.96 0.00123 12345.68 1e-30"
    );
    assert_eq!(short(&["19.9996", "7"], &[]), "19.9996 7");
    assert_eq!(short(&["0.50004", "0.49996"], &[]), "0.50004 0.49996");
    assert_eq!(short(&["0.30000000000000004"], &[0.3]), "0.30000000000000004");
    assert_eq!(short(&["0.123456", "2.718281"], &[0.123456]), "0.123456 2.72");
    assert_eq!(
        short(&["NaN", "inf", "1.5s", "\"1.23456\"", "9007199254740993"], &[]),
        "NaN inf 1.5s \"1.23456\" 9007199254740993"
    );
}
