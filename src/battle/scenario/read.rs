//! Reads a scenario from TOML, and finds every mistake in it.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Scenario;
use super::keys::{self, Keys, Slot, VERSION};

type Value<'a> = Spanned<DeValue<'a>>;

#[derive(Debug)]
pub struct Mistake {
    /// Bytes of the text.
    pub range: Range<usize>,
    pub message: String,
    pub help: Option<String>,
    /// For an unknown key, those that its table does have.
    pub known_keys: Vec<&'static str>,
}

impl Mistake {
    fn new(range: Range<usize>, message: String, help: Option<&str>) -> Mistake {
        Mistake { range, message, help: help.map(str::to_owned), known_keys: Vec::new() }
    }
}

impl Scenario {
    /// What the text leaves out is as in the default scenario.
    pub fn from_toml(text: &str) -> Result<Scenario, Vec<Mistake>> {
        let text = with_plain_white_space(text);
        let document = DeTable::parse(&text).map_err(|error| {
            let message = format!("this is not valid TOML: {}", error.message());
            let help = "a scenario has lines such as `[field]`, `width = 12.5` and `reach = [1, 2]`";
            vec![Mistake::new(error.span().unwrap_or(0..0), message, Some(help))]
        })?;
        // Alone, since a later version's keys are not mistakes.
        if let Some(version) = document.get_ref().get("version")
            && let Some(later) = whole_number(version).filter(|&number| number > VERSION)
        {
            let message =
                format!("this scenario is of version {later}, and this `btc` reads up to version {VERSION}");
            return Err(vec![Mistake::new(version.span(), message, Some("run it with a newer `btc`"))]);
        }
        let (mut scenario, mut version) = (Scenario::default(), VERSION);
        let mut keys = keys::of_scenario(&mut scenario, &mut version);
        let mut reader =
            Reader { top_keys: keys.iter().map(|&(name, _)| name).collect(), mistakes: Vec::new() };
        reader.table("", document.get_ref(), &mut keys);
        if reader.mistakes.is_empty() { Ok(scenario) } else { Err(reader.mistakes) }
    }
}

/// As in `.bt`, CR ends a line and any other white space is a space. Every byte keeps its offset.
fn with_plain_white_space(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.replace("\r\n", " \n").chars() {
        match character {
            '\r' | '\n' => plain.push('\n'),
            _ if character.is_whitespace() => plain.push_str(&" ".repeat(character.len_utf8())),
            _ => plain.push(character),
        }
    }
    plain
}

struct Reader {
    top_keys: Vec<&'static str>,
    mistakes: Vec<Mistake>,
}

impl Reader {
    /// `path` is the table's dotted name, and empty for the whole file.
    fn table(&mut self, path: &str, table: &DeTable<'_>, keys: &mut Keys<'_>) {
        for (key, value) in table {
            let name: &str = key.get_ref();
            let Some((_, slot)) = keys.iter_mut().find(|(known, _)| *known == name) else {
                let owner = if path.is_empty() { "a scenario".to_owned() } else { format!("`{path}`") };
                let help = (self.top_keys.contains(&name))
                    .then_some("it belongs to the scenario itself: move it above the first `[heading]`");
                let mistake = Mistake::new(key.span(), format!("{owner} has no key `{name}`"), help);
                self.mistakes
                    .push(Mistake { known_keys: keys.iter().map(|&(known, _)| known).collect(), ..mistake });
                continue;
            };
            let path = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
            if let Err(mistake) = self.fill(&path, value, slot) {
                self.mistakes.push(mistake);
            }
        }
    }

    fn fill(&mut self, path: &str, value: &Value<'_>, slot: &mut Slot<'_>) -> Result<(), Mistake> {
        match slot {
            Slot::Table(keys) => self.inner_table(path, value, keys)?,
            Slot::Team(counts, limits) => {
                let earlier_mistakes = self.mistakes.len();
                self.inner_table(path, value, &mut keys::of_team(counts))?;
                let total: u32 = counts.iter().sum();
                if self.mistakes.len() == earlier_mistakes && !limits.contains(&total) {
                    let message =
                        format!("`{path}` has {total} soldiers, and a team must have {}", from_to(limits));
                    let help = (total > 0).then_some("a class that is left out has 10");
                    return Err(Mistake::new(value.span(), message, help));
                }
            }
            Slot::Count(count, limits) => {
                **count = within(path, value, "a whole number", whole_number(value), limits)?;
            }
            Slot::Number(figure, limits) => {
                **figure = within(path, value, "a number", number(value), limits)?
            }
            Slot::Interval(pair, limits) => **pair = interval(path, value, limits)?,
        }
        Ok(())
    }

    fn inner_table(&mut self, path: &str, value: &Value<'_>, keys: &mut Keys<'_>) -> Result<(), Mistake> {
        let DeValue::Table(table) = value.get_ref() else {
            let help = format!("write `[{path}]`, and under it lines such as `{} = …`", keys[0].0);
            return Err(Mistake::new(value.span(), format!("`{path}` must be a table"), Some(&help)));
        };
        self.table(path, table, keys);
        Ok(())
    }
}

fn interval(path: &str, value: &Value<'_>, limits: &RangeInclusive<f64>) -> Result<[f64; 2], Mistake> {
    let end = |value| within(path, value, "a number", number(value), limits);
    let ends = match value.get_ref() {
        DeValue::Integer(_) | DeValue::Float(_) | DeValue::String(_) => [end(value)?; 2],
        DeValue::Array(items) if items.len() == 2 => [end(&items[0])?, end(&items[1])?],
        _ => {
            let message = format!("`{path}` must be one number, or a range of two");
            return Err(Mistake::new(value.span(), message, Some("write a range as `[1.5, 2]`")));
        }
    };
    if ends[0] > ends[1] {
        let help = format!("put the lesser first: `[{}, {}]`", ends[1], ends[0]);
        return Err(Mistake::new(value.span(), format!("`{path}` is an empty range"), Some(&help)));
    }
    Ok(ends)
}

/// NaN is within no limits.
fn within<T: PartialOrd + Display + FromStr>(
    path: &str,
    value: &Value<'_>,
    kind: &str,
    found: Option<T>,
    limits: &RangeInclusive<T>,
) -> Result<T, Mistake> {
    if let Some(found) = found.filter(|found| limits.contains(found)) {
        return Ok(found);
    }
    let wanted = if limits.start() == limits.end() {
        format!("the number {}", limits.start())
    } else {
        format!("{kind} {}", from_to(limits))
    };
    let Some(text) = value.get_ref().as_str() else {
        return Err(Mistake::new(value.span(), format!("`{path}` must be {wanted}"), None));
    };
    let help = match text.trim().parse() {
        Ok(number) if limits.contains(&number) => format!("remove the quotes: `{number}`"),
        _ => "write a number, without quotes or a unit".to_owned(),
    };
    Err(Mistake::new(value.span(), format!("`{path}` is text in quotes, and must be {wanted}"), Some(&help)))
}

fn from_to(limits: &RangeInclusive<impl Display>) -> String {
    format!("from {} to {}", limits.start(), limits.end())
}

fn number(value: &Value<'_>) -> Option<f64> {
    match value.get_ref() {
        DeValue::Integer(integer) => {
            Some(i64::from_str_radix(integer.as_str(), integer.radix()).ok()? as f64)
        }
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

/// `10.0` and `1e4` are whole too.
fn whole_number(value: &Value<'_>) -> Option<u32> {
    number(value).filter(|&number| f64::from(number as u32) == number).map(|number| number as u32)
}
