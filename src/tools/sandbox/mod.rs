//! Runs any node with no host: a person sets the inputs, sends the events and answers the actions.
//!
//! Ticks repeat exactly, so the past is kept as what was done. Going back does that again from a bookmark,
//! and a test is written by doing it all again.

mod desk;
mod lexicon;
mod panel;
mod scene;
mod scribe;
mod settings;
mod value;
mod version;

use std::rc::Rc;
use std::sync::Arc;

pub use panel::Panel;
use scene::{Deed, Scene, Turn};
pub use scribe::Written;
use serde::Serialize;
use settings::Rule;
pub use version::Version;

use crate::base::Status;
use crate::base::words::thousands;
use crate::host::trace::transcript::Transcript;
use crate::tools::page::{Frame, Framer, Library, Track};

const MOST_TICKS: usize = 10_000;
/// Of all ticks' frames.
const MOST_BYTES: usize = 64 << 20;
/// Of a list that is set by hand.
const MOST_ELEMENTS: usize = 100;
const TICKS_A_BOOKMARK: usize = 50;

pub struct Sandbox {
    seed: u64,
    past: Vec<Past>,
    /// Before the first tick, and then at even intervals.
    bookmarks: Vec<Moment>,
    /// After the last tick.
    latest: Moment,
    /// What has been done since. An edit only changes this, so one that is undone before the next tick costs the agent nothing.
    next: Turn,
    news: News,
}

struct Past {
    turn: Turn,
    checksum: u64,
}

#[derive(Clone)]
struct Moment {
    scene: Scene,
    framer: Option<Framer>,
    /// Of the frames so far.
    bytes: usize,
}

/// What the debugger has not been told yet.
#[derive(Default, Serialize)]
pub struct News {
    /// How many of its ticks still stand.
    kept: usize,
    library: Library,
    track: Track,
}

impl Sandbox {
    pub fn new(version: Version, seed: u64) -> Sandbox {
        let version = Rc::new(version);
        let latest = Moment::first(&version, seed);
        let next = Turn { version, settings: Arc::default(), deeds: Vec::new(), step: 0 };
        Sandbox { seed, past: Vec::new(), bookmarks: Vec::new(), latest, next, news: News::default() }
    }

    /// An edit reloads the agent. Another node or seed starts a new one.
    pub fn load(&mut self, version: Version, seed: u64) {
        let ticked = &self.latest.scene.version;
        let starts_again = self.past.is_empty() || seed != self.seed || version.node != ticked.node;
        self.next.version = if version.is_same_as(ticked) { ticked.clone() } else { Rc::new(version) };
        if starts_again {
            self.seed = seed;
            self.restart();
        }
    }

    /// The controls stay as they are.
    pub fn restart(&mut self) {
        self.latest = Moment::first(&self.next.version, self.seed);
        self.past.clear();
        self.bookmarks.clear();
        self.next.deeds.clear();
        self.news = News::default();
    }

    /// To just after that tick, or else the last but one, with the controls as they were then. The program stays as it is.
    pub fn go_back(&mut self, to: Option<usize>) {
        let ticks = to.unwrap_or(self.past.len().saturating_sub(1));
        self.next.deeds.clear();
        let Some(past) = self.past.get(ticks.saturating_sub(1)) else { return };
        self.next.settings = past.turn.settings.clone();
        if ticks == 0 {
            return self.restart();
        }
        let bookmark = (ticks - 1) / TICKS_A_BOOKMARK;
        self.past.truncate(ticks);
        self.bookmarks.truncate(bookmark + 1);
        self.latest = self.bookmarks[bookmark].clone();
        for (index, past) in self.past.iter().enumerate().skip(bookmark * TICKS_A_BOOKMARK) {
            self.latest.take(index + 1, &past.turn);
        }
        self.news = News { kept: ticks, ..News::default() };
    }

    /// `texts` is one value, or a list's elements, as [`value::read`] takes them.
    pub fn set(&mut self, key: &str, texts: Vec<String>) -> Result<(), String> {
        let scene = self.preview().0;
        let field = panel::find(&scene, key).ok_or_else(|| format!("there is no `{key}` to set"))?;
        let most = if field.ty.is_list() { MOST_ELEMENTS } else { 1 };
        if texts.len() > most || texts.is_empty() && !field.ty.is_list() {
            return Err(format!(
                "`{}` holds {}",
                field.label,
                if most > 1 { format!("at most {most} values") } else { "one value".to_owned() }
            ));
        }
        for text in &texts {
            value::read(scene.version.program(), field.single(), text)
                .map_err(|why| format!("for `{}`, {why}", field.label))?;
        }
        Arc::make_mut(&mut self.next.settings).values.insert(key.to_owned(), texts);
        Ok(())
    }

    /// The action ends so, that many seconds after its start. If the answer is running, it waits to be told.
    pub fn rule(&mut self, action: &str, ending: Status, seconds: &str) -> Result<(), String> {
        let rules = &mut Arc::make_mut(&mut self.next.settings).rules;
        if ending == Status::Running {
            rules.remove(action);
        } else {
            rules.insert(action.to_owned(), Rule { ending, after: time(seconds)? });
        }
        Ok(())
    }

    pub fn send(&mut self, event: &str) {
        self.next.deeds.push(Deed::Send(event.to_owned(), self.next.settings.clone()));
    }

    /// At the next tick. `rank` counts the running calls of that action, from the oldest.
    pub fn answer(&mut self, action: &str, rank: usize, answer: Status) {
        self.next.deeds.push(Deed::Answer { action: action.to_owned(), rank, answer });
    }

    /// Lets so many seconds pass, unless it is the first, and ticks.
    pub fn tick(&mut self, seconds: &str) -> Result<(), String> {
        let full = |what: String| Err(format!("the sandbox keeps {what}; go back, or start again"));
        if self.past.len() == MOST_TICKS {
            return full(format!("{} ticks", thousands(MOST_TICKS as u64)));
        } else if self.latest.bytes > MOST_BYTES {
            return full(format!("{} MiB of ticks", MOST_BYTES >> 20));
        }
        let step = if self.past.is_empty() { 0 } else { time(seconds)? };
        let turn = Turn { deeds: std::mem::take(&mut self.next.deeds), step, ..self.next.clone() };
        if self.past.len().is_multiple_of(TICKS_A_BOOKMARK) {
            self.bookmarks.push(self.latest.clone());
        }
        let known = self.latest.framer.as_ref().map(|framer| framer.program);
        let frame = self.latest.take(self.past.len() + 1, &turn);
        if known != Some(frame.program) {
            self.news.library.0.insert(frame.program, turn.version.outline.clone());
        }
        self.news.track.push(frame);
        self.past.push(Past { turn, checksum: self.latest.scene.checksum() });
        Ok(())
    }

    pub fn panel(&self) -> Panel {
        let (scene, prelude) = self.preview();
        Panel::new(&scene, &prelude, self.past.len())
    }

    /// Going back drops what has not been taken.
    pub fn take_news(&mut self) -> News {
        std::mem::replace(&mut self.news, News { kept: self.past.len(), ..News::default() })
    }

    /// All that was done, as a `test` block for the program as it is now. Nothing before the first tick.
    pub fn as_test(&self, name: &str) -> Option<Written> {
        (!self.past.is_empty()).then(|| scribe::write(name, &self.next.version, self.seed, &self.past))
    }

    /// As the next tick will find things.
    fn preview(&self) -> (Scene, scene::Prelude) {
        let mut scene = self.latest.scene.clone();
        let prelude = scene.prepare(&self.next);
        (scene, prelude)
    }
}

impl Moment {
    fn first(version: &Rc<Version>, seed: u64) -> Moment {
        Moment { scene: Scene::new(version.clone(), seed), framer: None, bytes: 0 }
    }

    fn take(&mut self, number: usize, turn: &Turn) -> Frame {
        let mut transcript = Transcript::default();
        self.scene.prepare(turn);
        self.scene.tick(turn.step, Some(&mut transcript));
        let framer = Framer::following(&mut self.framer, &turn.version.outline.edition);
        let frame = framer.frame(number as u64, &transcript.take().unwrap_or_default());
        self.bytes += frame.items.iter().map(String::len).sum::<usize>();
        frame
    }
}

fn time(seconds: &str) -> Result<i64, String> {
    value::nanoseconds(seconds)
        .filter(|&it| it >= 0)
        .ok_or_else(|| "a time is a number of seconds, from 0".to_owned())
}
