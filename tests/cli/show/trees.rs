use unicode_width::UnicodeWidthStr;

use super::{attempt, number, show, texts};
use crate::Folder;

#[test]
fn a_tree_with_parameters_is_followed_by_each_tree_it_reaches() {
    let source = "condition safe\naction eat
        tree both(first: tree, second: tree) { first; second }
        tree unused { wait }
        tree meal(time: duration) {
          if safe { both(eat) { wait time; safe } } else { both(eat, eat) }
        }";
    let expected = "\
tree meal(time: duration)
└─ if safe
   ├─ then => both(eat) ↓
   │  ├─ first => eat
   │  └─ second => sequence
   │     ├─ wait time
   │     └─ safe ?
   └─ else => both(eat, eat) ↓
      ├─ first => eat
      └─ second => eat

tree both(first: tree, second: tree)
└─ sequence
   ├─ first
   └─ second
";
    assert_eq!(show(source, "--name meal"), expected);
}

#[test]
fn a_tree_that_expands_hugely_is_drawn_as_small_as_its_source() {
    let levels: String = (1..=17).map(|n| format!("tree t{n} {{ t{0}; t{0} }}\n", n - 1)).collect();
    let drawing = show(&format!("tree t0 {{ succeed }}\n{levels}"), "--name t17");
    assert_eq!(drawing.lines().count(), 17 * 5 + 2);
}

#[test]
fn too_many_boxes_are_refused() {
    let outcome = attempt(&format!("tree main {{\n{}}}", "succeed\n".repeat(49_999)), "");
    assert!(outcome.status == 1 && outcome.err.contains("50,001 boxes"), "{}", outcome.err);
}

fn bushy(depth: usize, serial: &mut usize) -> String {
    *serial += 1;
    let number = *serial;
    if depth == 0 {
        return format!("say(\"{}\")", ["漢字", "i", "🙂", "e\u{301}"][number % 4].repeat(number % 13));
    }
    let [a, b, c] = [(); 3].map(|()| bushy(depth - 1, serial));
    match number % 3 {
        0 => format!("selector {{ {a}\n/// 番号 {number}\n{b}; {c} }}"),
        1 => format!("random {{ 1 => {{ {a} }}; {number} * 1000 => {{ {b}; {c} }} }}"),
        _ => format!("if 準備完了 {{ {a} }} else if not 準備完了 {{ {b} }} else {{ {c} }}"),
    }
}

#[test]
fn nothing_overlaps_in_a_large_tree_with_wide_characters() {
    let source = format!(
        "action say(text: string)\ncondition 準備完了\ntree main {{ {}; other }}\ntree other {{ {} }}",
        bushy(5, &mut 0),
        bushy(5, &mut 1)
    );
    let svg = show(&source, "--as svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    // Every box, and every label that stands on an edge.
    let mut areas: Vec<[f64; 4]> = Vec::new();
    let mut boxes = 0;
    for node in document.descendants().filter(|node| node.has_attribute("x")) {
        let (x, y) = (number(node, "x"), number(node, "y"));
        // A column of a monospaced font is 0.6 of its size.
        let width = node.text().unwrap_or_default().width() as f64 * 0.61 * 13.0;
        if node.has_tag_name("rect") {
            areas.push([x, y, x + number(node, "width"), y + number(node, "height")]);
            boxes += 1;
        } else if node.attribute("text-anchor") == Some("middle") {
            let [left, top, right, bottom] = areas[areas.len() - 1];
            assert!(left < x - width / 2.0 && x + width / 2.0 < right && top < y - 13.0 && y < bottom);
        } else {
            areas.push([x, y - 13.0, x + width, y + 4.0]);
        }
    }
    assert!(boxes > 700 && areas.len() > boxes, "{boxes}");
    let root = document.root_element();
    for (index, a) in areas.iter().enumerate() {
        assert!(a[0] > 0.0 && a[1] > 0.0 && a[2] < number(root, "width") && a[3] < number(root, "height"));
        for b in &areas[..index] {
            assert!(a[2] < b[0] || b[2] < a[0] || a[3] < b[1] || b[3] < a[1], "{a:?} meets {b:?}");
        }
    }
}

#[test]
fn the_authors_text_stays_text_in_every_form() {
    let call = r#"say("</script> \"q\" &lt; --> \\N ]]> #35; `*a*` $$ |")"#;
    let source = format!(
        "action say(text: string)\ntree main {{\n{call}\nsay( // gone\n\"\u{1b}[2J\u{ffff}\u{202e}\") }}"
    );
    let escaped = r#"say( "\u{1b}[2J\u{ffff}\u{202e}")"#;
    let folder = crate::Folder::with(&[("a&'--.bt", &source)]);
    let form = |form| {
        assert_eq!(folder.btc(&["show", "a&'--.bt", "--as", form, "-o", "out"]).err, "");
        folder.read("out")
    };

    assert!(form("text").ends_with(&format!("├─ {call}\n   └─ {escaped}\n")));

    let labels: Vec<String> = texts(&form("svg")).into_iter().map(|(text, ..)| text).collect();
    assert_eq!(labels, ["tree main", "sequence", call, escaped]);

    let dot = r#"[label="say(\"&lt;/script> \\\"q\\\" &amp;lt; --> \\\\N ]]> #35; `*a*` $$ |\")","#;
    assert!(form("dot").contains(dot), "{}", form("dot"));

    let mermaid = form("mermaid");
    for (line, label) in mermaid.lines().skip(3).zip([call, escaped]) {
        let [_, quoted, _] = line.split('"').collect::<Vec<_>>()[..] else { panic!("{line}") };
        assert!(!quoted.contains(['<', '>', '&', '`', '*', '$', '|', '\\', '[', '{']), "{quoted}");
        let mut pieces = quoted.split('#');
        let start = pieces.next().unwrap().to_owned();
        let decoded = pieces.map(|piece| piece.split_once(';').unwrap()).fold(start, |text, (code, rest)| {
            format!("{text}{}{rest}", char::from_u32(code.parse().unwrap()).unwrap())
        });
        assert_eq!(decoded, label);
    }
    assert_eq!(mermaid.lines().count(), 5);
}

#[test]
fn a_label_is_drawn_with_its_node_in_every_form() {
    let source = "action eat\n// Not a label.\ntree main {
        random {
          /// Dine <b> \"well\"
          1 => { eat; eat }
          /// Doze
          2 => { wait }
        } }";
    let expected = "\
tree main
└─ random
   ├─ 1 => sequence  /// Dine <b> \"well\"
   │  ├─ eat
   │  └─ eat
   └─ 2 => wait  /// Doze
";
    assert_eq!(show(source, ""), expected);
    assert!(show(source, "--as dot").contains(r#"[label="Dine &lt;b> \"well\"\nsequence"]"#));
    assert!(show(source, "--as mermaid").contains(r#"["Dine #60;b#62; #34;well#34;<br>sequence"]"#));
    let drawn: Vec<String> = texts(&show(source, "--as svg")).into_iter().map(|(text, ..)| text).collect();
    assert_eq!(drawn[2..], ["1", "Dine <b> \"well\"", "sequence", "eat", "eat", "2", "Doze", "wait"]);
}

#[test]
fn events_lists_and_recoveries_are_drawn() {
    let source = "event heard(at: int)\naction go(to: int)
        tree main {
          restart when heard { on heard(at) { go(at) } }
          memory for post in [1, 2] { send heard(post) }
          eager retry 2 { pipeline sequence { go(1); go(2) } } recover { memory sequence { go(3); go(4) } }
        }";
    let expected = "\
tree main
└─ sequence
   ├─ restart when heard
   │  └─ on heard(at)
   │     └─ go(at)
   ├─ memory for post in [1, 2]
   │  └─ send heard(post)
   └─ eager retry 2
      ├─ pipeline sequence
      │  ├─ go(1)
      │  └─ go(2)
      └─ recover => memory sequence
         ├─ go(3)
         └─ go(4)
";
    assert_eq!(show(source, ""), expected);
}

#[test]
fn a_tree_of_std_is_drawn_only_when_it_is_named() {
    let source = "import std\ntree main { every(1s) { wait } }";
    assert_eq!(show(source, ""), "tree main\n└─ every(1s)\n   └─ body => wait\n");
    assert!(show(source, "--name every").contains("└─ repeat"));
}

#[test]
fn declarations_show_their_comments_and_nodes_the_tables_that_they_ask() {
    let text = "scale Level 0 .. 1 { low, high }
        input fear: float
        /// Whether to <run>
        rules flees(fear: Level, alone: bool) -> bool { if fear is high then true; else false }
        rules unused(fear: Level) -> bool { if fear is high then true; else false }
        let scared = flees(fear, true)
        /// The whole of it
        tree main { while scared { nap } }
        /// Not of the tree
        const pause = 1s; tree nap { wait pause }";
    let folder = Folder::with(&[("a.bt", text)]);
    insta::assert_snapshot!(folder.btc(&["show", "a.bt"]).out, @r"
    tree main  /// The whole of it
    └─ while scared  [asks flees]
       └─ nap ↓

    tree nap
    └─ wait pause

    rules flees(fear: Level, alone: bool) -> bool  [1 rule]  /// Whether to <run>
    ");
    for form in ["svg", "mermaid", "dot"] {
        let drawing = folder.btc(&["show", "a.bt", "--as", form]).out;
        assert!(
            ["The whole of it", "asks flees", "1 rule"].iter().all(|words| drawing.contains(words)),
            "{drawing}"
        );
        assert!(drawing.contains("Whether to") && !drawing.contains("<run>"), "{drawing}");
    }
}
