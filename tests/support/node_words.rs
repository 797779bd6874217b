//! The words that nodes are written with, read from the grammar so that a new one is never left out.

use std::collections::{BTreeSet, HashMap};

/// Those that a program's text does not have.
pub fn missing_node_words(text: &str) -> Vec<&'static str> {
    let used: BTreeSet<&str> = code_lines(text).flat_map(words).collect();
    node_words().into_iter().filter(|word| !used.contains(word)).collect()
}

fn node_words() -> BTreeSet<&'static str> {
    let (mut rules, mut name): (HashMap<&str, Vec<&str>>, _) = (HashMap::new(), "");
    for line in code_lines(include_str!("../../grammar/bt.pest")) {
        if line.starts_with(char::is_alphabetic) {
            name = words(line).next().unwrap();
        }
        rules.entry(name).or_default().push(line);
    }
    // Taking each rule out as it is reached ends the walk.
    for not_of_nodes in ["expr", "if_rest", "pattern", "name"] {
        rules.remove(not_of_nodes);
    }
    let (mut found, mut pending) = (BTreeSet::new(), vec!["node"]);
    while let Some(rule) = pending.pop() {
        for line in rules.remove(rule).unwrap_or_default() {
            pending.extend(line.split('"').step_by(2).flat_map(words));
            let literals = line.split('"').skip(1).step_by(2);
            found.extend(literals.filter(|it| it.len() > 1 && it.chars().all(|c| c.is_ascii_lowercase())));
        }
    }
    found
}

fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.split("//").next())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}
