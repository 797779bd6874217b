//! Finds the score in what a judge prints.

use crate::base::words::excerpt;

/// A last word that only looks like a number is an error, or an earlier number would pass for the score.
pub fn last_number(text: &str) -> Result<f64, String> {
    let text = text.replace('−', "-").replace(['$', '€', '£', '¥'], "");
    let words = text.split(|it: char| !it.is_alphanumeric() && !".,+-_".contains(it));
    // A comma between digits may be a decimal mark.
    let words = words.flat_map(|word| match word.rsplit_once(',') {
        Some((left, right))
            if !left.ends_with(|it: char| it.is_ascii_digit()) || !starts_with_digit(right) =>
        {
            [left, right]
        }
        _ => [word, ""],
    });
    let is_number = |word: &&str| {
        starts_with_digit(word.trim_start_matches(['+', '-', '.'])) || word.parse::<f64>().is_ok()
    };
    let Some(word) = words.map(|word| word.trim_end_matches(['.', ','])).rfind(is_number) else {
        return Err("printed no number on its standard output".to_owned());
    };
    let without_unit = word.trim_end_matches(char::is_alphabetic);
    match without_unit.parse::<f64>() {
        Ok(score) if score.is_finite() => Ok(score),
        _ => Err(format!(
            "printed `{}` last, which is no score; print one finite number, with a decimal point",
            excerpt(word)
        )),
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::last_number;

    #[test]
    fn the_score_is_the_last_number_however_it_is_dressed() {
        for (printed, score) in [
            ("3\n", 3.0),
            ("round 1 of 2\nscore: -12.5\ndone.\n", -12.5),
            ("score=1e-3", 0.001),
            ("won 85%.", 85.0),
            ("{\"seed\": 7, \"score\": 0.5}", 0.5),
            ("7 mean,0.25", 0.25),
            ("lasted 12.5s in level3", 12.5),
            ("−4", -4.0),
            ("profit: -$12.5", -12.5),
            ("1 .5", 0.5),
        ] {
            assert_eq!(last_number(printed), Ok(score), "{printed}");
        }
    }

    #[test]
    fn an_earlier_number_never_stands_in_for_one_that_is_unclear() {
        for printed in [
            "1 then nan",
            "1 -inf",
            "1 Infinity",
            "1 12,5",
            "1 1,234.5",
            "1 1e999",
            "1 2026-01-02",
            "1 0x1F",
            "none",
            "",
        ] {
            assert!(last_number(printed).is_err(), "{printed}");
        }
    }
}
