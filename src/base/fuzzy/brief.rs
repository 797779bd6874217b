//! Degrees, as people read them.

use super::Precise;

/// A degree to three decimals, never rounded to a 0 or 1 that it is not.
pub fn brief(precise: Precise) -> String {
    let degree = precise.to_f64();
    let rounded = (degree * 1000.0).round() / 1000.0;
    match rounded {
        _ if (f64::MIN_POSITIVE..0.001).contains(&degree) => format!("{degree:.1e}"),
        0.0 if degree != 0.0 => faint(precise.to_wide().ln() / std::f64::consts::LN_10),
        1.0 if degree < 1.0 => ">0.999".to_owned(),
        _ => rounded.to_string(),
    }
}

/// Ten to a power that is too low for an `f64`.
fn faint(power: f64) -> String {
    // Lower still, the power leaves no digits for what stands before it.
    if power < -1e9 {
        return "<1e-999999999".to_owned();
    }
    let exponent = (power - libm::log10(0.995)).floor();
    format!("{:.1}e{exponent}", libm::exp10(power - exponent))
}
