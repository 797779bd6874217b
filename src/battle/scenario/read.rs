//! Reads a scenario from TOML, and finds every mistake in it.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::keys::{self, CLASSES, COUNTS, EVERYONE, Keys, Slot, VERSION};
use super::values::{Value, amounts, from_to, interval, number, whole_number, within};
use super::{Figures, Scenario, layers};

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
    pub(super) fn new(range: Range<usize>, message: String, help: Option<&str>) -> Mistake {
        Mistake { range, message, help: help.map(str::to_owned), known_keys: Vec::new() }
    }
}

impl Scenario {
    /// What the text leaves out is as in the default scenario.
    pub fn from_toml(text: &str) -> Result<Scenario, Vec<Mistake>> {
        let text = with_plain_white_space(text);
        let document = DeTable::parse(&text).map_err(|error| {
            let message = format!("this is not valid TOML: {}", error.message());
            let range = error.span().unwrap_or(0..0);
            let rest_of_line = text.get(range.start..).and_then(|rest| rest.split(['\n', '#']).next());
            let help = if rest_of_line.is_some_and(|rest| rest.contains('%')) {
                "put a percentage in quotes: `\"100%\"`"
            } else {
                "a scenario has lines such as `[field]`, `width = 12.5` and `reach = [1, 2]`"
            };
            vec![Mistake::new(range, message, Some(help))]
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
        let mut reader = Reader { top_keys: names(&keys), ..Reader::default() };
        reader.table("", document.get_ref(), &mut keys);
        let mut mistakes = reader.mistakes;
        if let Some((needed, range)) = reader.newest_key.filter(|&(needed, _)| needed > version) {
            let message = format!("this key needs version {needed}, and the file says `version = {version}`");
            let help = format!("write `version = {needed}`; the rest of the file keeps its meaning");
            mistakes.push(Mistake::new(range, message, Some(&help)));
        }
        if mistakes.is_empty() {
            mistakes = layers::apply(document.get_ref(), &mut scenario);
        }
        if mistakes.is_empty() { Ok(scenario) } else { Err(mistakes) }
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

fn names(keys: &Keys<'_>) -> Vec<&'static str> {
    keys.iter().map(|&(name, _)| name).collect()
}

#[derive(Default)]
pub(super) struct Reader {
    top_keys: Vec<&'static str>,
    /// The latest version that a key needs, and the first key that needs it.
    newest_key: Option<(u32, Range<usize>)>,
    mistakes: Vec<Mistake>,
}

impl Reader {
    /// `path` is the table's dotted name, and empty for the whole file.
    fn table(&mut self, path: &str, table: &DeTable<'_>, keys: &mut Keys<'_>) {
        for (key, value) in table {
            let name: &str = key.get_ref();
            let Some((_, slot)) = keys.iter_mut().find(|(known, _)| *known == name) else {
                let owner = if path.is_empty() { "a scenario".to_owned() } else { format!("`{path}`") };
                let (message, help) = (format!("{owner} has no key `{name}`"), self.home_of(name));
                self.mistakes.push(Mistake { range: key.span(), message, help, known_keys: names(keys) });
                continue;
            };
            let full_name = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
            match self.fill(&full_name, value, slot) {
                Ok(()) => self.note_key(keys::first_version(path, name), key.span()),
                Err(mistake) => {
                    let help = class_or_count(path, name, value).or(mistake.help);
                    self.mistakes.push(Mistake { help, ..mistake });
                }
            }
        }
    }

    fn note_key(&mut self, version: u32, range: Range<usize>) {
        let outranks =
            |(newest, first): &(u32, Range<usize>)| (version, first.start) > (*newest, range.start);
        if self.newest_key.as_ref().is_none_or(outranks) {
            self.newest_key = Some((version, range));
        }
    }

    /// For a key that stands in the wrong table.
    fn home_of(&self, name: &str) -> Option<String> {
        if self.top_keys.contains(&name) {
            return Some("it belongs to the scenario itself: move it above the first `[heading]`".to_owned());
        }
        let is_figure = names(&keys::of_figures(&mut Figures::default())).contains(&name);
        is_figure.then(|| format!("put it under `[{EVERYONE}]` for everyone, or under a team or a class"))
    }

    pub(super) fn fill(&mut self, path: &str, value: &Value<'_>, slot: &mut Slot<'_>) -> Result<(), Mistake> {
        match slot {
            Slot::Table(keys) => self.inner_table(path, value, keys)?,
            Slot::Figures => self.inner_table(path, value, &mut keys::of_figures(&mut Figures::default()))?,
            Slot::Team(counts, limits) => {
                let earlier_mistakes = self.mistakes.len();
                self.inner_table(path, value, &mut keys::of_team(counts, &mut Figures::default()))?;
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
            Slot::Start(pair, limits) => **pair = amounts(path, value, limits)?,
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

/// For a team's `archer` written in place of its `archers`, or the other way round.
fn class_or_count(path: &str, name: &str, value: &Value<'_>) -> Option<String> {
    let is_table = value.get_ref().is_table();
    let is_mixed_up = |&(class, count): &(&str, &str)| name == if is_table { count } else { class };
    let (class, count) = CLASSES.into_iter().zip(COUNTS).find(is_mixed_up)?;
    (!path.is_empty())
        .then(|| format!("`{count} = 5` says how many, and `[{path}.{class}]` holds their figures"))
}
