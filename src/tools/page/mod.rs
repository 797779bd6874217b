//! The debugger page: one file that holds its styles, its scripts and a recording.
//!
//! `script/types.d.ts` describes the recording. It goes in as gzip in base64, so no text of a
//! user's is ever part of the markup. `tests/page` lints the scripts and tries them in a browser.

mod chapter;
mod frame;
mod library;
mod names;
mod stretch;
mod track;

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
pub use chapter::{Chapter, MOST_SHOTS, of_counterexamples, of_tests};
use flate2::Compression;
use flate2::write::GzEncoder;
pub use frame::{Frame, Framer, Item};
pub use library::Library;
pub use names::{label, team_labels, told_apart};
use serde::Serialize;
use serde_json::{Map, json};
pub use stretch::{Stretch, of_trace};
pub use track::Track;

/// Of all of a page's tracks, before compression. A browser holds no string of twice this.
pub const MOST_TRACK_BYTES: usize = 256 << 20;
/// About what a node of a program adds to a page.
const NODE_BYTES: usize = 100;

macro_rules! scripts {
    ($($name:literal),*) => {
        [$((concat!("page/", $name, ".js"), include_str!(concat!("script/", $name, ".js")))),*]
    };
}

const SCRIPTS: &[(&str, &str)] = &scripts![
    "battle",
    "charts",
    "curves",
    "dom",
    "field",
    "follow",
    "inspector",
    "keys",
    "legend",
    "main",
    "place",
    "player",
    "playground",
    "recording",
    "search",
    "source",
    "strip",
    "tables",
    "tests",
    "tree",
    "variables",
    "why",
    "words"
];

#[derive(Serialize)]
pub struct Page<B> {
    pub title: String,
    pub warning: Option<String>,
    pub library: Library,
    /// One for each agent or test.
    pub tracks: Vec<Track>,
    /// The number of their first tick.
    pub first: u64,
    pub battle: Option<B>,
    pub tests: Vec<Verdict>,
    /// Where more ticks come from.
    pub follows: Option<Feed>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Feed {
    /// It asks its own address.
    Game,
    /// The page around it sends them.
    Sandbox,
}

#[derive(Serialize)]
pub struct Verdict {
    pub name: String,
    pub file: String,
    pub failure: Option<String>,
}

impl<B: Serialize> Page<B> {
    pub fn new(title: String) -> Page<B> {
        let (library, tracks, tests) = (Library::default(), Vec::new(), Vec::new());
        Page { title, warning: None, library, tracks, first: 1, battle: None, tests, follows: None }
    }

    pub fn html(&self) -> String {
        let address = |text: &str| format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(text));
        let imports: Map<_, _> =
            SCRIPTS.iter().map(|&(name, text)| (name.into(), address(text).into())).collect();
        let recording = serde_json::to_vec(self).expect("every key is a string");
        include_str!("page.html")
            .replace(
                "/* STYLE */",
                concat!(include_str!("theme.css"), include_str!("page.css"), include_str!("battle.css")),
            )
            .replace("CONNECT", if self.follows == Some(Feed::Game) { "'self'" } else { "'none'" })
            .replace("IMPORTS", &json!({ "imports": imports }).to_string())
            .replace("<!-- RECORDING -->", &pack(&[&recording]))
    }
}

fn pack(parts: &[&[u8]]) -> String {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    let packed = parts.iter().try_for_each(|part| encoder.write_all(part)).and_then(|()| encoder.finish());
    BASE64_STANDARD.encode(packed.expect("a vector takes any bytes"))
}
