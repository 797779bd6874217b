//! What is left of a node's time or count, in a few words.

use super::turns::Answer;
use super::{NodeId, Remark, Scene, Topic};
use crate::base::words::count;
use crate::front::ir::show_duration;
use crate::host::trace::format::Progress;

impl Scene<'_> {
    pub(super) fn progress(self) -> impl Iterator<Item = Remark> {
        self.turns.progress.iter().flat_map(move |(&node, kept)| {
            let texts = kept.iter().filter_map(move |&progress| self.in_words(node, progress));
            texts.map(move |text| self.remark(Topic::Progress, (node, node + 1), (text, None)))
        })
    }

    fn in_words(self, node: NodeId, progress: Progress) -> Option<String> {
        let kind = self.outline.kind(node);
        Some(match progress {
            Progress::TimeLeft(left) if kind == "cooldown" => format!("ready in {}", show_time(left)),
            Progress::TimeLeft(left) => format!("{} left", show_time(left)),
            Progress::RoundsLeft(left) => {
                format!("{} left", count(left as usize, if kind == "retry" { "attempt" } else { "round" }))
            }
            Progress::Finished { succeeded: 0, failed: 0 } | Progress::Stopping | Progress::HeldBack => {
                return None;
            }
            Progress::Finished { succeeded, failed } => format!("{succeeded} succeeded, {failed} failed"),
            Progress::Element { index, length } => format!("element {} of {length}", index.saturating_add(1)),
            Progress::Remembers(_) if self.turns.answer(node) == Some(Answer::Running) => return None,
            Progress::Remembers(place) => {
                format!(
                    "goes on at {} {}",
                    if kind == "memory for" { "element" } else { "child" },
                    place.saturating_add(1)
                )
            }
        })
    }
}

/// To the millisecond, rounded up so that only no time is `0s`.
pub fn show_time(nanoseconds: u64) -> String {
    show_duration(
        i64::try_from(nanoseconds.div_ceil(1_000_000).saturating_mul(1_000_000)).unwrap_or(i64::MAX),
    )
}
