//! The debugger page: one file that holds its styles, its scripts and a recording.
//!
//! `script/types.d.ts` describes the recording. It goes in as gzip in base64, so no text of a
//! user's is ever part of the markup. `tests/page` lints the scripts and tries them in a browser.

mod annotated;
mod names;
mod track;

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
pub use names::{hide_folders, label, team_labels};
use serde::Serialize;
use serde_json::{Map, json};
pub use track::Track;

use crate::host::trace::format::Program;

/// Of all of a page's tracks, before compression. A browser holds no string of twice this.
pub const MOST_TRACK_BYTES: usize = 256 << 20;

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
    "inspector",
    "main",
    "player",
    "recording",
    "source",
    "strip",
    "tables",
    "tree"
];

#[derive(Serialize)]
pub struct Page<B> {
    pub title: String,
    pub warning: Option<String>,
    #[serde(serialize_with = "annotated::serialize")]
    pub programs: Vec<Program>,
    /// One for each agent.
    pub tracks: Vec<Track>,
    pub battle: Option<B>,
}

impl<B: Serialize> Page<B> {
    pub fn html(&self) -> String {
        let address = |text: &str| format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(text));
        let imports: Map<_, _> =
            SCRIPTS.iter().map(|&(name, text)| (name.into(), address(text).into())).collect();
        let recording = serde_json::to_vec(self).expect("every key is a string");
        include_str!("page.html")
            .replace("/* STYLE */", include_str!("page.css"))
            .replace("IMPORTS", &json!({ "imports": imports }).to_string())
            .replace("<!-- RECORDING -->", &pack(&[&recording]))
    }
}

fn pack(parts: &[&[u8]]) -> String {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    let packed = parts.iter().try_for_each(|part| encoder.write_all(part)).and_then(|()| encoder.finish());
    BASE64_STANDARD.encode(packed.expect("a vector takes any bytes"))
}
