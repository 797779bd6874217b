//! Holds the code to what `docs/architecture.md` says of it.

mod layers;
#[path = "../support/node_words.rs"]
mod node_words;

use node_words::missing_node_words;

#[test]
fn the_sample_of_every_node_has_every_node() {
    assert_eq!(missing_node_words(include_str!("../support/every_node.bt")), [""; 0]);
}

#[test]
fn the_manual_has_every_node() {
    let code: Vec<&str> = include_str!("../../docs/language.md").split('`').skip(1).step_by(2).collect();
    assert_eq!(missing_node_words(&code.join(" ")), [""; 0]);
}

#[test]
fn the_words_of_nodes_are_found_in_the_grammar() {
    let words = missing_node_words("tree main { wait } // repeat");
    assert!(["repeat", "finally", "margin", "until"].iter().all(|word| words.contains(word)), "{words:?}");
    assert!(["wait", "rules", "given"].iter().all(|word| !words.contains(word)), "{words:?}");
}
