//! What is refused, and where the error points.

use super::super::refused;
use super::{file, subtree, tree};

#[test]
fn broken_xml_is_an_error_at_its_place() {
    for (node, start, words) in [
        ("<Sequence>\n<A/>", "syntax@5", "expected `</Sequence>`"),
        ("<A/>\n<!-- open", "syntax@4", "comment"),
        ("<A x=1/>", "syntax@3", "in quotes"),
        ("<A x/>", "syntax@3", "`=`"),
        ("<A x=\"1\"\nx=\"2\"/>", "syntax@4", "`x` is given twice"),
        ("<A x=\"1/>", "syntax@3", "broken"),
        ("< A/>", "syntax@3", "a name must follow"),
    ] {
        refused("a.xml", &file(node, ""), start, words);
    }
    for (text, start, words) in [
        ("", "syntax@1", "no XML"),
        ("<root>", "syntax@1", "never closed"),
        ("<root/>\n</root>", "syntax@2", "closes nothing"),
        ("<root/>\n<root/>", "syntax@2", "outside"),
        ("<launch/>", "cannot-import@1", "expected `<root>`"),
        ("<\0r\0", "encoding@1", "not UTF-8"),
    ] {
        refused("a.xml", text, start, words);
    }
}

#[test]
fn a_node_that_the_library_would_refuse_is_an_error() {
    for (node, words) in [
        ("", "must hold one node"),
        ("<Sequence/>", "at least 1 node"),
        ("<Inverter><A/><B/></Inverter>", "must hold 1 node, but holds 2"),
        ("<IfThenElse><A/></IfThenElse>", "2 or 3 nodes"),
        ("<AlwaysSuccess><A/></AlwaysSuccess>", "no node"),
        ("<Decorator ID=\"Mine\"/>", "at least 1 node"),
        ("<SubTree ID=\"T\" _autoremap=\"yes\"/>", "`true` or `false`"),
        ("<SetBlackboard output_key=\"\" value=\"1\"/>", "must name a key"),
        ("<Action/>", "needs an `ID`"),
        ("<Repeat num_cycle=\"2\"><A/></Repeat>", "needs the port `num_cycles`"),
        ("<Timeout msec=\"soon\"><A/></Timeout>", "a number or a `{key}`"),
        ("<Parallel success_count=\"3\"><A/><B/></Parallel>", "from 1 to 2"),
        ("<Precondition if=\"a\" else=\"NO\"><A/></Precondition>", "`SKIPPED`"),
        ("<LoopInt queue=\"1;x\"><A/></LoopInt>", "a list"),
        ("<Script code=\"{text}\"/>", "read from a key"),
        ("<Script code=\"a := 99999999999999999999\"/>", "too large"),
    ] {
        refused("a.xml", &file(node, ""), "cannot-import@", words);
    }
}

#[test]
fn a_broken_script_is_an_error_in_it() {
    for (code, words) in [
        ("a +", "a value"),
        ("(a", "`)`"),
        ("a ? b", "`:`"),
        ("a % 2", "`%`"),
        ("'open", "`'open`"),
        (" ", "empty"),
    ] {
        refused("a.xml", &file(&format!("<ScriptCondition\ncode=\"{code}\"/>"), ""), "syntax@4", words);
    }
}

#[test]
fn a_tree_that_uses_itself_is_an_error() {
    let text = file(r#"<SubTree ID="T"/>"#, &subtree("T", r#"<Inverter><SubTree ID="Main"/></Inverter>"#));
    refused("a.xml", &text, "recursion@3", "`T` uses itself");
}

#[test]
fn each_limit_is_an_error_and_a_little_less_is_not() {
    let nested = |depth| "<Inverter>".repeat(depth) + "<A/>" + &"</Inverter>".repeat(depth);
    let script = |code: String| format!(r#"<Script code="a := {code}"/>"#);
    let chained = (0..40).fold("a".to_owned(), |inner, _| format!("1 > ({inner}) > 0"));
    let ports: String = (0..257).map(|port| format!(" p{port}=\"1\"")).collect();
    for (node, words) in [
        (nested(198), "nested more than 200"),
        (nested(100_000), "nested more than 200"),
        (script("(".repeat(100_000)), "400 signs"),
        (script("';' + ".repeat(400) + "1"), "400 signs"),
        (script(chained), "400 signs"),
        (format!("<A{ports}/>"), "256 ports"),
        (
            format!(
                "<Sequence>{}</Sequence>",
                (0..33).map(|port| format!("<A p{port}=\"1\"/>")).collect::<String>()
            ),
            "32 ports",
        ),
        (format!("<{}/>", "A".repeat(256)), "255 characters"),
        (format!("<Sequence>{}</Sequence>", "<A/>".repeat(500_000)), "500,000 elements"),
        (" ".repeat(4 << 20), "4 MiB"),
    ] {
        refused("a.xml", &file(&node, ""), "limit@", words);
    }
    tree(&nested(197), "").ticks("tick -> failure [A]");
    tree(&script("(".repeat(399) + "1" + &")".repeat(399)), "").has("a = 1");
    tree(&script("1 + ".repeat(399) + "1"), "").ticks("tick; expect a == 400");
}

#[test]
fn subtrees_that_multiply_or_go_deep_are_refused_quickly() {
    let call = |level: usize| format!(r#"<SubTree ID="T{level}" _autoremap="true"/>"#);
    let level = |level: usize, uses| {
        subtree(
            &format!("T{level}"),
            &format!(r#"<Sequence><A k="{{k{level}}}"/>{}</Sequence>"#, call(level + 1).repeat(uses)),
        )
    };
    for (levels, uses) in [(60, 2), (3000, 1)] {
        let trees: String = (0..levels).map(|number| level(number, uses)).collect();
        refused("a.xml", &file(&call(0), &trees), "limit@", "");
    }
}
