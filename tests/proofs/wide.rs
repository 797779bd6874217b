//! Trees with far more states than could be gone through, of which a claim needs only a part.

use crate::has_the_verdicts_that_it_names;

/// Each block is a verdict, and its lines.
fn checklist(node: &str, pairs: usize, blocks: &[(&str, &str)]) {
    let each = |text: &str| String::from_iter((0..pairs).map(|pair| text.replace('#', &pair.to_string())));
    let mut text = each("condition check_#\naction backup_#\n");
    text += &format!("tree main {{ {node} {{\n{}}} }}\n", each("selector { check_#; backup_# }\n"));
    for (number, (verdict, lines)) in blocks.iter().enumerate() {
        let lines = String::from_iter(
            lines
                .lines()
                .map(|it| if it.contains('#') { each(&format!("{it}\n")) } else { format!("{it}\n") }),
        );
        text += &format!("prove \"block {number}\" {{ // {verdict}\nrun main\n{lines}}}\n");
    }
    has_the_verdicts_that_it_names(&text);
}

const OF_ONE_PAIR: [(&str, &str); 3] = [
    ("holds", "always not (check_# and started(backup_#))"),
    ("broken 2", "always not (check_30 and running(backup_30))"),
    ("broken 7", "whenever started(backup_30) then not running(backup_30) within 500ms"),
];

#[test]
fn in_turn() {
    for node in ["sequence", "memory sequence", "selector"] {
        checklist(
            node,
            60,
            &[&OF_ONE_PAIR[..], &[("broken", "possibly running(backup_3) and running(backup_50)")]].concat(),
        );
    }
    let halting = ("broken 2", "always not halted(backup_30)");
    checklist("reactive sequence", 60, &[&OF_ONE_PAIR[..], &[halting]].concat());
    // An earlier pair fails only after it has started its action, so a later one always starts afresh.
    checklist("priority", 35, &[halting, ("holds", OF_ONE_PAIR[1].1)]);
}

#[test]
fn side_by_side() {
    let together = [
        ("broken 1", "always not (running(backup_3) and running(backup_50))"),
        ("broken 1", "always not halted(backup_30)"),
    ];
    for node in ["parallel", "parallel 25", "race"] {
        checklist(node, 60, &[&OF_ONE_PAIR[..], &together].concat());
    }
    checklist(
        "parallel",
        60,
        &[("holds", "assume not failed(backup_#)\nalways not halted(backup_30)"), OF_ONE_PAIR[1]],
    );
}

/// An action that stood for the conditions would halt the old branch, which they do not.
#[test]
fn what_is_left_out_need_not_interrupt() {
    has_the_verdicts_that_it_names(
        "condition a; condition b; condition c; action work; action note; var is_asked = false
tree ask { a; b }
prove \"as branches\" { // broken 2
  run priority { a; b; work }
  always not running(work) or started(work)
}
prove \"as a branch's body\" { // broken 2
  run priority { ask; work }
  always not running(work) or started(work)
}
prove \"beside a child that then fails\" { // broken 2
  run priority { parallel { wait until c; sequence { is_asked = true; fail } }; work }
  always not (running(work) and is_asked) or started(work)
}",
    );
}

#[test]
fn pairs_that_share_their_leaves() {
    let pairs =
        String::from_iter((0..60).map(|pair| format!("selector {{ check({pair}); backup({pair}) }}\n")));
    has_the_verdicts_that_it_names(&format!(
        "condition check(n: int); action backup(n: int); action go\ntree main {{ {pairs} go }}
prove \"one at a time\" {{ // holds
  run main
  always not (running(backup) and running(go))
}}
prove \"it does not look back\" {{ // broken 2
  run main
  always not started(go) or check(30) or succeeded(backup) and started(backup)
}}"
    ));
}
