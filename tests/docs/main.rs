//! Runs every example in README.md and docs/*.md, by its info string.
//!
//! | Info string | The block |
//! |---|---|
//! | `bt` | is a whole program that checks with no diagnostic, and whose tests pass |
//! | `bt file=NAME` | the same, and is kept under that name for the page's later blocks |
//! | `bt expect=CODE` | gives exactly that one diagnostic; it may have a `file=` too |
//! | `bt written=NAME` | is the text of that file, which an earlier command wrote |
//! | `toml file=NAME`, `csv file=NAME` | is kept under that name |
//! | `xml`, `fis`, `fll`, `fcl` or `sh`, with `file=NAME` | the same |
//! | `console` | holds `$ btc …` lines, each followed by its output; a line `…` skips any lines |
//! | `console slow` | the same, but only in the ignored test, which `.ci/tuning` runs |
//! | `rust` | is left to the doctests |
//! | `c`, `cpp`, `cmake` | is left to `.ci/c` |
//! | `python`, `csharp` | is left to `.ci/python` or `.ci/csharp` |
//! | `sh`, `text` | is not run |
//!
//! Each page starts in a folder with `trees/` and a recorded `guard.trace`.
#![cfg(feature = "cli")]

mod links;
mod scratch;

use std::fs;
use std::path::PathBuf;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use scratch::Scratch;

#[derive(Default)]
struct Block {
    line: usize,
    info: String,
    text: String,
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    docs.chain(["README.md".into()])
        .filter(|path| path.is_file() && path.extension().is_some_and(|extension| extension == "md"))
        .collect()
}

#[test]
fn every_example_does_what_its_page_says() {
    run_pages(&pages(), false);
}

#[test]
#[ignore = "many thousands of battles: .ci/tuning"]
fn the_slow_examples_do_too() {
    let mut pages = pages();
    pages.retain(|page| fs::read_to_string(page).unwrap().contains(SLOW));
    assert!(!pages.is_empty());
    run_pages(&pages, true);
}

const SLOW: &str = "console slow";

fn run_pages(pages: &[PathBuf], with_slow: bool) {
    let faults: Vec<String> = std::thread::scope(|scope| {
        let run = |page: &PathBuf| {
            let faults = faults_of(
                &fs::read_to_string(page).unwrap().replace(SLOW, if with_slow { "console" } else { "text" }),
            );
            faults.iter().map(|fault| format!("{}:{fault}", page.display())).collect::<Vec<_>>()
        };
        let threads: Vec<_> = pages.iter().map(|page| scope.spawn(move || run(page))).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
}

#[test]
fn a_wrong_example_is_caught() {
    for (info, text) in [
        ("", "tree main { wait }"),
        ("bt flie=a.bt", "tree main { wait }"),
        ("bt", "tree main { wait 3 }"),
        ("bt", "tree main { wait; fail }"),
        ("bt", "test \"wrong\" { expect false }"),
        ("bt expect=type", "tree main { wait }"),
        ("bt expect=syntax", "tree main { wait 3 }"),
        ("console", "$ btc eval trees/boss.bt \"1 + 1\"\n3"),
        ("console", "$ btc eval trees/boss.bt \"1 + 1\"\n…\n2\n2"),
        ("console", "$ btc eval trees/boss.bt \"1 + 1\""),
        ("console", "$ ls"),
        ("bt written=trees/boss.bt", "tree main { wait }"),
    ] {
        assert_eq!(faults_of(&format!("```{info}\n{text}\n```\n")).len(), 1, "{info}: {text}");
    }
}

fn faults_of(page: &str) -> Vec<String> {
    let scratch = Scratch::new();
    let fault = |block: &Block| run(block, &scratch).err().map(|fault| format!("{}: {fault}", block.line));
    blocks(page).iter().filter_map(fault).collect()
}

fn blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for (event, range) in Parser::new(page).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                let info =
                    if let CodeBlockKind::Fenced(info) = kind { info.to_string() } else { String::new() };
                open = Some(Block {
                    line: page[..range.start].matches('\n').count() + 1,
                    info,
                    ..Block::default()
                });
            }
            Event::Text(text) => open.iter_mut().for_each(|block| block.text += &text),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

fn run(block: &Block, scratch: &Scratch) -> Result<(), String> {
    let unknown = || format!("unknown info string `{}`", block.info);
    let mut words = block.info.split_whitespace();
    let (language, mut file, mut code) = (words.next(), None, None);
    for word in words {
        match word.split_once('=') {
            Some(("file", name)) => file = Some(name),
            Some(("written", name)) => return scratch.holds(name, &block.text),
            Some(("expect", name)) => code = Some(name),
            _ => return Err(unknown()),
        }
    }
    match (language, file, code) {
        (Some("bt"), Some(name), _) => {
            scratch.write(name, &block.text);
            scratch.program(name, code)
        }
        (Some("bt"), None, _) => {
            scratch.write("example.bt", &block.text);
            let outcome = scratch.program("example.bt", code);
            scratch.remove("example.bt");
            outcome
        }
        (Some("toml" | "csv" | "xml" | "fis" | "fll" | "fcl" | "sh"), Some(name), None) => {
            scratch.write(name, &block.text);
            Ok(())
        }
        (Some("console"), None, None) => scratch.console(&block.text),
        (Some("rust" | "c" | "cpp" | "cmake" | "python" | "csharp" | "sh" | "text"), None, None) => Ok(()),
        _ => Err(unknown()),
    }
}

#[test]
fn the_readmes_commands_end_in_finished_battles() {
    let (readme, scratch) = (fs::read_to_string("README.md").unwrap(), Scratch::new());
    let commands = readme.lines().flat_map(|line| line.split(" && "));
    let mut finished = 0;
    for command in
        commands.filter_map(|it| it.strip_prefix("cargo run --release -- ").or(it.strip_prefix("btc ")))
    {
        let (is_fine, said) = scratch.btc(&shlex::split(command).unwrap());
        assert!(is_fine, "{command}:\n{said}");
        finished += usize::from(said.contains("50 battles"));
    }
    assert_eq!(finished, 2);
}
