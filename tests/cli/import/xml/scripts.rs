//! What scripts compute.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::tree;

#[test]
fn scripts_compute_what_theirs_do() {
    for (script, value) in [
        ("1 + 2 * 3 - -4", "11"),
        ("(1 + 2) * 3 / 2", "4.5"),
        ("10 - (4 - 3)", "9"),
        ("5; x = x - 2 - 1", "2"),
        ("0x1F + ~5", "25"),
        ("1e2 + 0.5", "100.5"),
        ("1 &lt; 2 &lt; 2", "false"),
        ("!(1 > 2) &amp;&amp; !0", "true"),
        ("0.1 + 0.2 == 0.3", "true"),
        ("true + true", "2"),
        ("true ^ true | false", "false"),
        ("0 ? 1 : 2 ? 3 : 4", "3"),
        ("(1 ? 0 : 1) ? 5 : 6.5", "6.5"),
        ("y := 3; x *= 0; x -= y", "-3"),
        ("'a\\' == &quot;a\\&quot;", "true"),
    ] {
        tree(&format!(r#"<Script code="x := {script}"/>"#), "")
            .warns(&[])
            .ticks(&format!("tick; expect x == {value}"));
    }
}

#[test]
fn what_a_tree_cannot_compute_the_host_does() {
    tree(
        r#"<Script code="path := dir + name + '.txt'; n := 3; label := 'no. ' .. n; bits := n &amp; 1"/>"#,
        "",
    )
    .has(r#"path = join(join(dir, name), ".txt")"#)
    .has(r#"label = join("no. ", int_to_string(n))"#)
    .declares("input bit_and(left: int, right: int): int");
}

/// With no more parentheses than the library's precedence needs. To it every value is a number.
#[derive(Clone, Debug)]
struct Term {
    text: String,
    /// From 0 for `?:` to 7 for a number.
    level: u8,
    value: f64,
}

/// What `x` holds before each statement.
const X: f64 = 3.0;

fn terms() -> impl Strategy<Value = Term> {
    let within =
        |term: &Term, level| if term.level < level { format!("({})", term.text) } else { term.text.clone() };
    let atoms = vec![
        ("x", X),
        ("x", X),
        ("0", 0.0),
        ("1", 1.0),
        ("2", 2.0),
        ("0.5", 0.5),
        ("true", 1.0),
        ("false", 0.0),
    ];
    let atom =
        prop::sample::select(atoms).prop_map(|(text, value)| Term { text: text.to_owned(), level: 7, value });
    atom.prop_recursive(4, 12, 3, move |inner| {
        let signs = vec!["?", "||", "&&", "==", "!=", ">", "<=", "+", "+", "-", "-", "*", "/", "!", "negate"];
        (prop::sample::select(signs), inner.clone(), inner.clone(), inner).prop_map(move |(sign, a, b, c)| {
            let (one, other, number) = (a.value, b.value, f64::from);
            let (level, value) = match sign {
                "?" => {
                    let text = format!("{} ? {} : {}", within(&a, 1), b.text, c.text);
                    return Term { text, level: 0, value: if one != 0.0 { other } else { c.value } };
                }
                "!" => {
                    return Term { text: format!("!{}", within(&a, 6)), level: 6, value: number(one == 0.0) };
                }
                "negate" => return Term { text: format!("-{}", within(&a, 6)), level: 6, value: -one },
                "/" => return Term { text: format!("{} / 4", within(&a, 5)), level: 5, value: one / 4.0 },
                "||" => (1, number(one != 0.0 || other != 0.0)),
                "&&" => (2, number(one != 0.0 && other != 0.0)),
                "==" => (3, number(one == other)),
                "!=" => (3, number(one != other)),
                ">" => (3, number(one > other)),
                "<=" => (3, number(one <= other)),
                "+" => (4, one + other),
                "-" => (4, one - other),
                _ => (5, one * other),
            };
            // Comparisons side by side would be a chain.
            let left = within(&a, level + u8::from(level == 3));
            Term { text: format!("{left} {sign} {}", within(&b, level + 1)), level, value }
        })
    })
}

#[test]
fn random_assignments_give_the_librarys_values() {
    let (mut runner, terms) = (TestRunner::deterministic(), terms());
    let (mut nodes, mut expected) = (String::new(), String::new());
    for case in 0..600 {
        let Term { text, value, .. } = terms.new_tree(&mut runner).unwrap().current();
        let (sign, value) = [("=", value), ("+=", X + value), ("-=", X - value), ("*=", X * value)][case % 4];
        nodes += &format!(r#"<Script code="x := 3; x {sign} {text}"/>"#).replace('x', &format!("x{case}"));
        expected += &format!("expect x{case} == {value}\n");
    }
    tree(&format!("<Sequence>{nodes}</Sequence>"), "").ticks(&format!("tick -> success\n{expected}"));
}
