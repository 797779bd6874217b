//! Takes back the changes that do not help, and rounds the others.

use super::knobs::{Knobs, Role, Values, with};

const MOST_DIGITS: i32 = 9;

/// How many steps it should be allowed, so that each part and each number of digits is tried.
pub fn usual_steps(knobs: &Knobs, values: &[f64]) -> usize {
    knobs.parts.iter().filter(|part| knobs.has_changed(values, &part.knobs)).count() + 4
}

/// `costs_nothing` is asked about each step, and one that it agrees to is taken. `best` then holds it.
pub fn simplify<E>(
    knobs: &Knobs,
    best: &mut Values,
    mut costs_nothing: impl FnMut(&[f64]) -> Result<bool, E>,
) -> Result<(), E> {
    let mut take = |best: &mut Values, simpler: Values| {
        let is_taken = simpler == *best || (knobs.allow(&simpler) && costs_nothing(&simpler)?);
        if is_taken {
            *best = simpler;
        }
        Ok(is_taken)
    };
    // Rules first, as a scale can matter only through a rule that does not.
    for role in [Role::Rule, Role::Scale, Role::Setting] {
        for part in knobs.parts.iter().filter(|part| part.role == role) {
            take(best, knobs.restored(best, part.knobs.clone()))?;
        }
    }
    let mut needed = MOST_DIGITS + 1;
    for digits in 1..=MOST_DIGITS {
        if take(best, knobs.rounded(best, digits))? {
            needed = digits;
            break;
        }
    }
    for knob in 0..knobs.len() {
        take(best, knobs.restored(best, knob..knob + 1))?;
    }
    // All lose a digit before any loses two, as each uses up a little of what counts as nothing.
    let mut rounding: Vec<_> = knobs.numbers().filter(|&(knob, _)| best[knob] != knobs.start[knob]).collect();
    for digits in (0..needed).rev() {
        for (knob, number) in std::mem::take(&mut rounding) {
            if take(best, with(best, knob, number.rounded(best[knob], digits)))? {
                rounding.push((knob, number));
            }
        }
    }
    Ok(())
}
