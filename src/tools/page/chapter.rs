//! Tests, as a page.

use super::{Framer, Item, NODE_BYTES, Page, Track, Verdict};
use crate::base::source::Sources;
use crate::base::words::excerpt;
use crate::front::ir::Test;
use crate::host::trace::edition::place;
use crate::host::trace::format::Tick;
use crate::tools::testing::Recording;
use crate::tools::why::Outline;

/// The last steps of a test that a page has.
pub const MOST_SHOTS: usize = 10_000;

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
                frame.items.push(Item::Step(&shot.caption(sources), place(shot.step)).json());
                track.push(frame);
            }
        }
        if recording.shots.is_empty() {
            track.push(framers()[0].frame(1, &Tick::default()));
        }
        let failure = recording.failure.as_ref().map(|failure| {
            let step = excerpt(sources.text(failure.span));
            let cause = if failure.label.is_empty() { &failure.message } else { &failure.label };
            format!("Line {}, `{step}`: {cause}", sources.line_number(failure.span))
        });
        Chapter { name: test.name.text.clone(), failure, programs, track }
    }

    /// About what it adds to a page.
    pub fn bytes(&self) -> usize {
        self.track.bytes() + NODE_BYTES * self.programs[0].1.edition.program.nodes.len()
    }
}

/// Each chapter comes with its file's name.
pub fn of_tests(chapters: Vec<(String, Chapter)>) -> Page<()> {
    let failed = chapters.iter().filter(|(_, chapter)| chapter.failure.is_some()).count();
    of_chapters(format!("Tests: {} passed, {failed} failed", chapters.len() - failed), chapters)
}

pub fn of_counterexamples(chapters: Vec<(String, Chapter)>) -> Page<()> {
    of_chapters(if chapters.len() == 1 { "A counterexample" } else { "Counterexamples" }.into(), chapters)
}

fn of_chapters(title: String, chapters: Vec<(String, Chapter)>) -> Page<()> {
    let mut page = Page::new(title);
    for (file, Chapter { name, failure, programs, track }) in chapters {
        page.library.0.extend(programs);
        page.tracks.push(track);
        page.tests.push(Verdict { name, file, failure });
    }
    page
}
