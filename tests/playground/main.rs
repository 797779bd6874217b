//! What the playground asks of the library. `tests/page/playground` tries the page itself.

#![cfg(feature = "cli")]

mod jobs;
mod proofs;
mod sandbox;
#[path = "../support/playground.rs"]
mod support;

use support::Page;

fn page_with(text: &str) -> Page {
    let mut page = Page::default();
    page.files.push(("main.bt".to_owned(), text.to_owned()));
    page
}
