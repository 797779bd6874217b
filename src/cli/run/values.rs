//! Which values `--sweep` gives a setting.

use crate::base::arithmetic::{Word, float, int};
use crate::base::words::count;
use crate::cli::Stop;
use crate::front::ir::{Program, Setting, Type};
use crate::tools::draw::{Range, rounded};

/// Each has its own compiled tree, and all are held at once.
const MOST_VALUES: usize = 250;

/// With no step, a range is cut into about this many parts, or fewer.
const PARTS: usize = 10;

/// The argument of `--sweep`. Values are still as they were typed.
#[derive(Clone)]
pub struct Request {
    pub name: String,
    pub values: Values,
}

#[derive(Clone)]
pub enum Values {
    All,
    Between([String; 2]),
    Listed(Vec<String>),
}

pub fn request(text: &str) -> Result<Request, &'static str> {
    const FORMS: &str = "write a setting as `sight`, `sight=2..20` or `sight=2,4,8`";
    let piece = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or(FORMS);
    let Some((name, values)) = text.split_once('=') else {
        return Ok(Request { name: piece(text)?, values: Values::All });
    };
    let values = match values.split_once("..") {
        Some(_) if values.contains(',') => {
            return Err("write a range, as in `0.5..2`, or a list, as in `1,2,4`, but not both");
        }
        Some((_, high)) if high.contains(':') || high.contains("..") => {
            return Err("a range has two ends; give its step with `--step`");
        }
        Some((low, high)) => Values::Between([piece(low)?, piece(high.trim_start_matches('='))?]),
        // `2-20` would be read as -18.
        None if !values.contains(',') => {
            return Err("a sweep needs two values or more, as in `2..20` or `2,4,8`");
        }
        None => Values::Listed(values.split(',').map(piece).collect::<Result<_, _>>()?),
    };
    Ok(Request { name: piece(name)?, values })
}

pub fn require_few(values: usize) -> Result<(), Stop> {
    if values > MOST_VALUES {
        let most = count(MOST_VALUES, "value");
        return Err(Stop::Usage(format!(
            "a sweep may have at most {most}; take fewer, or a longer `--step`"
        )));
    }
    Ok(())
}

/// Of a `bool` or an enum.
pub fn members(program: &Program, setting: &Setting) -> Result<Vec<Word>, Stop> {
    let name = &setting.name;
    let advice = match setting.ty {
        Type::Bool => return Ok(vec![0, 1]),
        Type::Enum(id) => return Ok((0..program.enums[id].members.len() as Word).collect()),
        ty if is_number(ty) => format!("`--sweep {name}=LOW..HIGH`, or declare one with `in LOW .. HIGH`"),
        _ => format!("its values, as in `--sweep {name}=A,B,C`"),
    };
    Err(Stop::Usage(format!("`{name}` has no range to sweep; write {advice}")))
}

pub fn is_number(ty: Type) -> bool {
    matches!(ty, Type::Int | Type::Float | Type::Duration)
}

/// From the lower end in steps, or with no step, both ends and the round numbers between them.
pub fn between(program: &Program, ty: Type, ends: [Word; 2], step: Option<&str>) -> Result<Vec<Word>, Stop> {
    let ([low, high], [from, to]) =
        (ends.map(|end| ty.number(end)), ends.map(|end| program.show_value(end, ty)));
    if !(low.is_finite() && high.is_finite()) {
        return Err(Stop::Usage(format!("cannot sweep from {from} to {to}; give two finite ends")));
    }
    if low > high {
        return Err(Stop::Usage(format!("the range {from}..{to} runs backwards; write `{to}..{from}`")));
    }
    let Some(step) = step else {
        let round = Range { low, high }.round_numbers(PARTS).into_iter();
        let inner = round.filter(|&it| low < it && it < high).filter_map(|it| word(it, ty));
        return Ok([ends[0]].into_iter().chain(inner).chain([ends[1]]).collect());
    };
    let step = read_step(program, ty, step)?;
    let value = |index: usize| {
        if ty == Type::Float {
            // So that -0.3 and three steps of 0.1 are 0.
            let offset = rounded(index as f64 * float(step));
            let value = if index == 0 { low } else { rounded(low + offset).max(low) };
            (value <= high).then_some(value.to_bits())
        } else {
            let value = i128::from(int(ends[0])) + index as i128 * i128::from(int(step));
            (value <= int(ends[1]).into()).then_some(value as Word)
        }
    };
    Ok((0..=MOST_VALUES).map_while(value).collect())
}

/// Nothing if the type has no such value.
fn word(number: f64, ty: Type) -> Option<Word> {
    match ty {
        Type::Float => Some(number.to_bits()),
        Type::Duration => Some((number * 1e9).round() as i64 as Word),
        _ => (number.fract() == 0.0).then_some(number as i64 as Word),
    }
}

/// The checker reads it, as the value of a setting that has no range.
fn read_step(program: &Program, ty: Type, text: &str) -> Result<Word, Stop> {
    let example = match ty {
        Type::Duration => "500ms",
        Type::Float => "0.5",
        _ => "2",
    };
    let declaration = format!("setting step: {} = {example}", program.type_name(ty));
    let read = crate::arena::programs().set("step", text).parse(&declaration).ok();
    let step = read.and_then(|read| read.ir.settings.iter().map(|(_, step)| step.value).next());
    step.filter(|&step| ty.number(step) > 0.0 && ty.number(step).is_finite()).ok_or_else(|| {
        Stop::Usage(format!(
            "`--step` must be {} above 0, such as `{example}`, but it is `{text}`",
            program.a_type(ty)
        ))
    })
}
