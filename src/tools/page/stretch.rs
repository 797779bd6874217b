//! The page of a trace, or of as much of it as a browser can hold.

use std::io::{self, Read, Seek};

use super::{Framer, MOST_TRACK_BYTES, Page, Track};
use crate::base::words::{count, thousands};
use crate::host::trace::format::Step;
use crate::host::trace::read::{Bookmark, Latest, Problem, StoredTick};

/// Of the ticks in one page, as the trace stores them.
const MOST_TRACE_BYTES: usize = 64 << 20;
/// A running game may move the ticks of a ring while they are read.
const ATTEMPTS: usize = 20;

/// The numbers of the first and the last tick that are wanted.
#[derive(Clone, Copy, Default)]
pub struct Stretch {
    pub first: Option<u64>,
    pub last: Option<u64>,
}

/// With no first tick, or no stretch at all, it has the last that fit. It holds no more of the trace than that in memory.
pub fn of_trace(title: String, file: &mut (impl Read + Seek), wanted: Stretch) -> Result<Page<()>, Problem> {
    let (bookmark, latest) = gather(file, wanted)?;
    let unread = file.seek(io::SeekFrom::End(0))?.saturating_sub(bookmark.offset);
    let oldest = bookmark
        .ring
        .map_or(0, |ring| ring.earlier.max(bookmark.ticks.saturating_sub(ring.kept)))
        .saturating_add(1);
    let mut ticks = Vec::from(latest.ticks);
    ticks.retain(|tick| tick.number >= oldest);
    if ticks.is_empty() {
        return Err(match bookmark.ticks {
            0 if unread > 0 => {
                Problem::Content("is cut short or damaged before the end of its first tick".to_owned())
            }
            last if last < oldest => Problem::Empty,
            last => Problem::Content(format!(
                "has none of those ticks, but {} to {}",
                thousands(oldest),
                thousands(last)
            )),
        });
    }

    let mut shown = &ticks[..];
    let (mut page, skipped) = loop {
        match frame(&title, shown) {
            Some(framed) => break framed,
            None if shown.len() == 1 => {
                return Err(Problem::Content(format!(
                    "has a tick of over {} MiB, too much for a page",
                    MOST_TRACK_BYTES >> 20
                )));
            }
            None if wanted.first.is_some() => shown = &shown[..shown.len() / 2],
            None => shown = &shown[shown.len() / 2..],
        }
    };
    let frames = page.tracks[0].len() as usize;
    if frames == 0 {
        return Err(Problem::Content(format!("is damaged at tick {}", thousands(page.first))));
    }

    let (first, last, mut warnings) = (page.first, shown[frames - 1].number, Vec::new());
    let whole = count(bookmark.ticks as usize, "tick");
    if frames < shown.len() {
        warnings.push(format!("the trace is damaged after tick {}", thousands(last)));
    } else if first > wanted.first.unwrap_or(0).max(oldest)
        || last < wanted.last.unwrap_or(u64::MAX).min(bookmark.ticks)
    {
        let [first, last, oldest, newest] = [first, last, oldest, bookmark.ticks].map(thousands);
        warnings.push(format!(
            "a page cannot hold so much, so this one has ticks {first} to {last} of {oldest} to {newest}; `--ticks` chooses others"
        ));
    }
    if unread > 0 {
        let unread = count(unread as usize, "byte");
        warnings
            .push(format!("the trace is cut short or damaged after {whole}, which leaves {unread} unread"));
    } else if !bookmark.has_ended && bookmark.version > 1 {
        warnings.push(format!(
            "the trace has no end after {whole}: its game was killed or still runs, or the file is cut short"
        ));
    }
    if let skipped @ 1.. = skipped + bookmark.skipped {
        warnings.push(format!(
            "a later release wrote the trace, and this one cannot show {}",
            count(skipped, "detail")
        ));
    }
    page.warning = Some(warnings.join("; ")).filter(|text| !text.is_empty());
    Ok(page)
}

fn gather(file: &mut (impl Read + Seek), wanted: Stretch) -> Result<(Bookmark, Latest), Problem> {
    for _ in 0..ATTEMPTS {
        let (mut bookmark, mut latest, mut is_full) =
            (Bookmark::new(file)?, Latest::new(u64::MAX, MOST_TRACE_BYTES), false);
        bookmark.read_on(file, |tick| {
            if (wanted.first.unwrap_or(0)..=wanted.last.unwrap_or(u64::MAX)).contains(&tick.number) {
                is_full |= wanted.first.is_some() && !latest.has_room_for(&tick);
                if !is_full {
                    latest.push(tick);
                }
            }
        })?;
        if bookmark.is_current(file)? {
            return Ok((bookmark, latest));
        }
    }
    Err(Problem::Content("changes faster than it can be read; pause the game, or keep more ticks".to_owned()))
}

/// Up to the first tick that is not sound, with the number of steps of kinds that a later release has added.
/// Nothing if they are too much for a page.
fn frame(title: &str, ticks: &[StoredTick]) -> Option<(Page<()>, usize)> {
    let mut page = Page { first: ticks[0].number, ..Page::new(title.to_owned()) };
    let (mut track, mut framer, mut skipped) = (Track::default(), None, 0);
    for (stored, tick) in ticks.iter().map_while(|stored| Some((stored, stored.decode()?))) {
        let framer = Framer::following(&mut framer, &stored.edition);
        page.library.0.entry(framer.program).or_insert_with(|| framer.outline().clone());
        track.push(framer.frame(stored.number, &tick));
        skipped += tick.steps.iter().filter(|step| matches!(step, Step::Later { .. })).count();
        if track.bytes() > MOST_TRACK_BYTES {
            return None;
        }
    }
    page.tracks.push(track);
    Some((page, skipped))
}
