//! Follows every link and image within the repository. Addresses on the web are not tried.

use std::fs;
use std::path::Path;

use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag, TagEnd};
use tempfile::TempDir;

#[test]
fn every_link_leads_somewhere() {
    let mut faults = Vec::new();
    for page in crate::pages().into_iter().chain(["CHANGELOG.md".into()]) {
        faults.extend(dead_links(&page).iter().map(|link| format!("{}: {link}", page.display())));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_dead_link_is_caught() {
    let folder = TempDir::new().unwrap();
    let other = "# 2. A host's `f32`\n## Twice\n## Twice\n```sh\n# Comment\n```";
    fs::write(folder.path().join("other.md"), other).unwrap();
    let page = folder.path().join("page.md");
    for (link, is_dead) in [
        ("[a](other.md) [b](#own) [c](https://example.com/a.md#b) [d] `[e](gone.md)`", false),
        ("[a](other.md#2-a-hosts-f32) [b](other.md#twice-1)", false),
        ("[a](gone.md)", true),
        ("![a](gone.svg)", true),
        ("[a](#twice)", true),
        ("[a](#Own)", true),
        ("[a](other.md#own)", true),
        ("[a](other.md#twice-2)", true),
        ("[a](other.md#comment)", true),
        ("[a]()", true),
        ("[a][undefined]", true),
        ("[a][b]\n\n[b]: gone.md", true),
        ("| a |\n|---|\n| [b](gone.md) |", true),
    ] {
        fs::write(&page, format!("# Own\n\n{link}\n")).unwrap();
        assert_eq!(!dead_links(&page).is_empty(), is_dead, "{link}");
    }
}

fn dead_links(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    // `[a][b]` with no definition becomes a link to nowhere. A lone `[a]` is text.
    let undefined = |link: BrokenLink| match link.link_type {
        pulldown_cmark::LinkType::Shortcut => None,
        _ => Some(("".into(), "".into())),
    };
    let mut dead = Vec::new();
    let parser = Parser::new_with_broken_link_callback(&text, Options::ENABLE_TABLES, Some(undefined));
    for (event, range) in parser.into_offset_iter() {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            && !leads_somewhere(page, &dest_url)
        {
            dead.push(text[range].to_owned());
        }
    }
    dead
}

fn leads_somewhere(page: &Path, address: &str) -> bool {
    if address.contains("://") {
        return true;
    }
    let has_anchor = |page: &Path, anchor: &str| {
        fs::read_to_string(page).is_ok_and(|text| anchors(&text).iter().any(|own| own == anchor))
    };
    let folder = page.parent().unwrap();
    match address.split_once('#') {
        Some(("", anchor)) => has_anchor(page, anchor),
        Some((file, anchor)) => has_anchor(&folder.join(file), anchor),
        None => !address.is_empty() && folder.join(address).exists(),
    }
}

/// One for each heading, as GitHub makes them.
fn anchors(page: &str) -> Vec<String> {
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in Parser::new_ext(page, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading += &text,
            Event::End(TagEnd::Heading(_)) => {
                let mut plain = heading.to_lowercase().replace(' ', "-");
                plain.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
                let (mut anchor, mut repeats) = (plain.clone(), 0);
                while anchors.contains(&anchor) {
                    repeats += 1;
                    anchor = format!("{plain}-{repeats}");
                }
                anchors.push(anchor);
            }
            _ => {}
        }
    }
    anchors
}
