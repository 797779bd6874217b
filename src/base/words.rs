//! Small pieces of English, for messages.

use std::borrow::Borrow;
use std::fmt::Display;

/// Lists are cut here, so that a message stays readable whatever the program holds.
const LISTED: usize = 13;

/// Characters.
pub const EXCERPT_LENGTH: usize = 60;

/// "`a`, `b` or `c`"
pub fn one_of(items: impl IntoIterator<Item: Display>) -> String {
    list(&mut items.into_iter().map(|item| quoted(&item)), "or")
}

/// "`a`, `b` and `c`"
pub fn all_of(items: impl IntoIterator<Item: Display>) -> String {
    list(&mut items.into_iter().map(|item| quoted(&item)), "and")
}

pub fn join(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    list(&mut items.into_iter(), conjunction)
}

fn quoted(item: &dyn Display) -> String {
    format!("`{item}`")
}

// Here and in `nearest_of`, `dyn` keeps the work from being compiled for each of dozens of callers.
fn list(items: &mut dyn Iterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.take(LISTED + 1).collect();
    if items.len() > LISTED {
        items[LISTED] = "more".to_owned();
    }
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
    }
}

/// `walk(3, 4)`, or `walk` with no arguments.
pub fn as_call(name: &str, arguments: &[impl Borrow<str>]) -> String {
    if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) }
}

/// "1 argument", "2 arguments"
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number as u64), if number == 1 { "" } else { "s" })
}

/// "10,000"
pub fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// Source text on one line, short enough to quote.
pub fn excerpt(text: &str) -> String {
    excerpt_of(text, EXCERPT_LENGTH)
}

pub fn excerpt_of(text: &str, length: usize) -> String {
    let mut characters =
        text.split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    let mut start = String::with_capacity(text.len().min(length));
    start.extend(characters.by_ref().take(length));
    if characters.next().is_some() { start + "…" } else { start }
}

/// Text that a terminal shows and does not obey.
pub fn printable(text: &str) -> String {
    let reorders =
        |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}');
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\t' || reorders(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// [`printable`], for text whose line breaks are our own.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// The candidate that `written` is most likely a slip for.
pub fn nearest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_of(written, &mut candidates.into_iter())
}

fn nearest_of<'a>(written: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let wanted = plain(written);
    let allowed = (wanted.chars().count() + 1) / 4 + usize::from(wanted.chars().count() == 6);
    candidates
        .filter(|&candidate| candidate != written && candidate.len().abs_diff(written.len()) <= allowed + 4)
        .map(|candidate| (strsim::osa_distance(&wanted, &plain(candidate)), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}
