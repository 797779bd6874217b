//! A test's ticks, for the terminal.

use crate::base::source::Sources;
use crate::base::words::{count, excerpt_of, printable};
use crate::front::ir::{Test, show_duration};
use crate::tools::testing::{Recording, Shot};
use crate::tools::why::{Narrator, Outline};

/// The last steps that are kept of a test that fails.
pub const SHOTS_OF_FAILURE: usize = 200;

/// What is printed of a test that fails, unless all is asked for.
const SHOTS_PRINTED: usize = 8;
const LINES_OF_SHOT: usize = 40;

/// As lines under a heading.
pub fn text(sources: &Sources, recording: &Recording, is_whole: bool) -> String {
    let heading = |shot: &Shot| {
        let (line, now) = (sources.line_number(shot.step), show_duration(shot.tick.now as i64));
        format!("line {line}, at {now}: {}", shot.caption(sources))
    };
    tell(recording, is_whole, heading, "`--verbose` prints")
}

/// The same for a counterexample, whose lines have no numbers. Its last step is its only `expect`.
pub fn of_ticks(recording: &Recording) -> String {
    let last = recording.shots.last().map(|shot| shot.number);
    let heading = |shot: &Shot| match Some(shot.number) == last {
        true => "and then:".to_owned(),
        false => format!("tick {}:", shot.number),
    };
    tell(recording, false, heading, "`--replay` shows")
}

fn tell(recording: &Recording, is_whole: bool, heading: impl Fn(&Shot) -> String, rest: &str) -> String {
    let mut told = narrate(recording);
    if !is_whole {
        told.drain(..told.len().saturating_sub(SHOTS_PRINTED));
    }
    let (mut text, mut printed) = (String::new(), 0);
    for alike in told.chunk_by(|(a, its_lines), (b, lines)| a.step == b.step && its_lines == lines) {
        let (shot, lines) = &alike[0];
        if let left_out @ 1.. = shot.number - printed - 1 {
            text += &format!("\n  … {} not shown", count(left_out as usize, "step"));
        }
        text += &format!("\n  {}", heading(shot));
        let shown = if is_whole { lines.len() } else { lines.len().min(LINES_OF_SHOT) };
        text.extend(lines[..shown].iter().map(|line| format!("\n    {line}")));
        if shown < lines.len() {
            text += &format!("\n    … and {}, which {rest}", count(lines.len() - shown, "more line"));
        }
        if alike.len() > 1 {
            text += &format!("\n  … the same {}", count(alike.len() - 1, "more time"));
        }
        printed = alike[alike.len() - 1].0.number;
    }
    text
}

fn narrate(recording: &Recording) -> Vec<(&Shot, Vec<String>)> {
    let (outlines, mut told) = (recording.editions.clone().map(Outline::new), Vec::new());
    for unbroken in recording.unbroken() {
        let mut narrators = outlines.clone().map(Narrator::new);
        told.extend(
            unbroken.iter().map(|shot| (shot, narrators[shot.edition].text(shot.number, &shot.tick))),
        );
    }
    told
}

pub fn heading(sources: &Sources, test: &Test, recording: &Recording) -> String {
    let (file, line) =
        (printable(&sources.file(test.name.span.file).name), sources.line_number(test.name.span));
    let verdict = if recording.failure.is_some() { "fails" } else { "passes" };
    format!("{file}:{line}: the test \"{}\" {verdict}", excerpt_of(&test.name.text, 200))
}
