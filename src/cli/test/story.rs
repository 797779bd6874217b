//! A test's ticks, for the terminal and for the page.

use crate::base::source::{Sources, Span};
use crate::base::words::{count, excerpt, excerpt_of, printable, thousands};
use crate::front::ir::{Test, show_duration};
use crate::front::syntax::token::code_excerpt;
use crate::host::trace::edition::place;
use crate::host::trace::format::Tick;
use crate::tools::page::{Framer, Item, Track};
use crate::tools::testing::{Recording, Shot};
use crate::tools::why::{Narrator, Outline};

/// What is printed of a test that fails, unless all is asked for.
const SHOTS_PRINTED: usize = 8;
const LINES_OF_SHOT: usize = 40;

/// As lines under a heading.
pub fn text(sources: &Sources, recording: &Recording, is_whole: bool) -> String {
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
        let (line, now) = (line_of(sources, shot.step), show_duration(shot.tick.now as i64));
        text += &format!("\n  line {line}, at {now}: {}", caption(sources, shot));
        let shown = if is_whole { lines.len() } else { lines.len().min(LINES_OF_SHOT) };
        text.extend(lines[..shown].iter().map(|line| format!("\n    {line}")));
        if shown < lines.len() {
            text +=
                &format!("\n    … and {}, which `--verbose` prints", count(lines.len() - shown, "more line"));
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
    let (file, line) = (printable(&sources.file(test.name.span.file).name), line_of(sources, test.name.span));
    let verdict = if recording.failure.is_some() { "fails" } else { "passes" };
    format!("{file}:{line}: the test \"{}\" {verdict}", excerpt_of(&test.name.text, 200))
}

/// Of one test in a page.
pub struct Chapter {
    pub name: String,
    pub failure: Option<String>,
    /// By their numbers.
    pub programs: [(usize, Outline); 2],
    pub track: Track,
}

impl Chapter {
    pub fn new(sources: &Sources, test: &Test, recording: &Recording, number: usize) -> Chapter {
        let programs =
            [0, 1].map(|which| (2 * number + which, Outline::new(recording.editions[which].clone())));
        let (mut track, framers) =
            (Track::default(), || programs.clone().map(|(program, outline)| Framer::new(program, outline)));
        for unbroken in recording.unbroken() {
            let mut framers = framers();
            for shot in unbroken {
                let mut frame = framers[shot.edition].frame(track.len() + 1, &shot.tick);
                frame.items.push(Item::Step(&caption(sources, shot), place(shot.step)).json());
                track.push(frame);
            }
        }
        if recording.shots.is_empty() {
            track.push(framers()[0].frame(1, &Tick::default()));
        }
        let failure = recording.failure.as_ref().map(|failure| {
            let step = excerpt(sources.text(failure.span));
            let cause = if failure.label.is_empty() { &failure.message } else { &failure.label };
            format!("Line {}, `{step}`: {cause}", line_of(sources, failure.span))
        });
        Chapter { name: test.name.text.clone(), failure, programs, track }
    }
}

fn caption(sources: &Sources, shot: &Shot) -> String {
    let step = code_excerpt(sources.text(shot.step));
    match shot.round {
        (_, 1) => step,
        (round, of) => format!("{step} ({} of {})", thousands(round), thousands(of)),
    }
}

fn line_of(sources: &Sources, span: Span) -> usize {
    sources.file(span.file).position(span.start as usize).0
}
