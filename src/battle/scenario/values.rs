//! Reads one value of a scenario file.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use toml::Spanned;
use toml::de::DeValue;

use super::{Amount, Mistake};

pub type Value<'a> = Spanned<DeValue<'a>>;

pub fn interval(path: &str, value: &Value<'_>, limits: &RangeInclusive<f64>) -> Result<[f64; 2], Mistake> {
    let ends = ends(path, value, |end| within(path, end, "a number", number(end), limits))?;
    if ends[0] > ends[1] { Err(backwards(path, value, ends)) } else { Ok(ends) }
}

/// Whether a number and a percentage are in order depends on the whole, which is not known yet.
pub fn amounts(path: &str, value: &Value<'_>, limits: &RangeInclusive<f64>) -> Result<[Amount; 2], Mistake> {
    match ends(path, value, |end| amount(path, end, limits))? {
        ends @ ([Amount::Plain(least), Amount::Plain(most)]
        | [Amount::Percent(least), Amount::Percent(most)])
            if least > most =>
        {
            Err(backwards(path, value, ends))
        }
        ends => Ok(ends),
    }
}

fn ends<T: Copy>(
    path: &str,
    value: &Value<'_>,
    end: impl Fn(&Value<'_>) -> Result<T, Mistake>,
) -> Result<[T; 2], Mistake> {
    match value.get_ref() {
        DeValue::Integer(_) | DeValue::Float(_) | DeValue::String(_) => Ok([end(value)?; 2]),
        DeValue::Array(items) if items.len() == 2 => Ok([end(&items[0])?, end(&items[1])?]),
        _ => {
            let message = format!("`{path}` must be one number, or a range of two");
            Err(Mistake::new(value.span(), message, Some("write a range as `[1.5, 2]`")))
        }
    }
}

fn backwards(path: &str, value: &Value<'_>, [first, second]: [impl Display; 2]) -> Mistake {
    let help = format!("put the lesser first: `[{second}, {first}]`");
    Mistake::new(value.span(), format!("`{path}` is an empty range"), Some(&help))
}

fn amount(path: &str, value: &Value<'_>, limits: &RangeInclusive<f64>) -> Result<Amount, Mistake> {
    let Some(text) = value.get_ref().as_str().map(str::trim).filter(|text| text.parse::<f64>().is_err())
    else {
        return within(path, value, "a number", number(value), limits).map(Amount::Plain);
    };
    let least = *limits.start();
    match text.strip_suffix('%').and_then(|digits| digits.trim_end().parse().ok()) {
        Some(percent) if (least..=100.0).contains(&percent) => Ok(Amount::Percent(percent)),
        _ => {
            let message = format!("`{path}` must be a number, or a percentage from {least}% to 100%");
            Err(Mistake::new(value.span(), message, Some("write it as `12.5` or `\"100%\"`")))
        }
    }
}

/// NaN is within no limits.
pub fn within<T: PartialOrd + Display + FromStr>(
    path: &str,
    value: &Value<'_>,
    kind: &str,
    found: Option<T>,
    limits: &RangeInclusive<T>,
) -> Result<T, Mistake> {
    if let Some(found) = found.filter(|found| limits.contains(found)) {
        return Ok(found);
    }
    let wanted = format!("{kind} {}", from_to(limits));
    let Some(text) = value.get_ref().as_str() else {
        return Err(Mistake::new(value.span(), format!("`{path}` must be {wanted}"), None));
    };
    let help = match text.trim().parse() {
        Ok(number) if limits.contains(&number) => format!("remove the quotes: `{number}`"),
        _ => "write a number, without quotes or a unit".to_owned(),
    };
    Err(Mistake::new(value.span(), format!("`{path}` is text in quotes, and must be {wanted}"), Some(&help)))
}

pub fn from_to(limits: &RangeInclusive<impl Display>) -> String {
    format!("from {} to {}", limits.start(), limits.end())
}

pub fn number(value: &Value<'_>) -> Option<f64> {
    match value.get_ref() {
        DeValue::Integer(integer) => {
            Some(i64::from_str_radix(integer.as_str(), integer.radix()).ok()? as f64)
        }
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

/// `10.0` and `1e4` are whole too.
pub fn whole_number(value: &Value<'_>) -> Option<u32> {
    number(value).filter(|&number| f64::from(number as u32) == number).map(|number| number as u32)
}
