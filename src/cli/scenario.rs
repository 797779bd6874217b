//! Loads a scenario file, and words its mistakes as diagnostics.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::{Console, Stop, files};
use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::base::source::{Source, Sources, Span};
use crate::base::words::{all_of, nearest};
use crate::battle::scenario::{Mistake, Scenario};
use crate::front::load::decode;

/// A file that sets every key takes under 2 KiB.
const MOST_BYTES: usize = 1 << 20;

/// With no path, the paper's battle.
pub fn load(path: Option<&Path>, console: &mut Console) -> Result<Scenario, Stop> {
    let Some(path) = path else { return Ok(Scenario::default()) };
    files::require_file(path)?;
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| files::cannot_read(path, &error))?;
    parse(path, &bytes).map_err(|errors| console.reject(&errors))
}

pub fn parse(path: &Path, bytes: &[u8]) -> Result<Scenario, Diagnostics> {
    let (text, unreadable) = if bytes.len() > MOST_BYTES {
        let message = format!("a scenario may be at most {} MiB", MOST_BYTES >> 20);
        (String::new(), Some(Finding::new(Code::Limit, Span::default(), message)))
    } else {
        decode(bytes, 0)
    };
    let findings = match unreadable {
        Some(finding) => vec![finding],
        None => match Scenario::from_toml(&text) {
            Ok(scenario) => return Ok(scenario),
            Err(mistakes) => mistakes.into_iter().map(|mistake| finding(mistake, &text)).collect(),
        },
    };
    let source = Source::new(path.display().to_string(), Some(path.to_owned()), text);
    Err(Diagnostics::new(findings, &Arc::new(Sources { files: vec![source] })))
}

fn finding(Mistake { range, message, help, known_keys }: Mistake, text: &str) -> Finding {
    let range = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
    let meant = nearest(&text[range.clone()], known_keys.iter().copied());
    let finding = Finding::new(Code::Scenario, Span::new(0, range), message);
    match (meant, help) {
        (Some(meant), _) => finding.did_you_mean(meant),
        (None, Some(help)) => finding.help(help),
        (None, None) if known_keys.is_empty() => finding,
        (None, None) => finding.help(format!("it has {}", all_of(known_keys))),
    }
}
