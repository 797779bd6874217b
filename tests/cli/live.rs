//! `btc run --watch`, as far as it goes without a terminal.

use crate::Folder;

const TREE: (&str, &str) = ("a.bt", "import battle\ntree main { defend }");

#[test]
fn without_a_terminal_it_says_so() {
    let outcome = Folder::with(&[TREE]).btc(&["run", "a.bt", "--watch"]);
    assert_eq!((outcome.status, outcome.out.as_str()), (2, ""));
    assert!(outcome.err.starts_with("error: `--watch` needs a terminal"), "{outcome:?}");
}

#[test]
fn it_shows_only_one_battle() {
    let outcome = Folder::with(&[TREE]).btc(&["run", "a.bt", "--watch", "--battles", "9"]);
    assert_eq!(outcome.status, 2);
    assert!(outcome.err.contains("'--watch' cannot be used with '--battles"), "{outcome:?}");
}
