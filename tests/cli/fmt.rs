//! `btc fmt` and `btc completions`

use std::fs;
use std::path::Path;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::Folder;

const UNTIDY: &str = "action a // é\ntree main{a\n/* one\ntwo */ a}";
const TIDY: &str = "action a // é\ntree main {\n  a\n  /* one\ntwo */ a\n}\n";

fn filter(arguments: &[&str], input: &str) -> (Option<i32>, String) {
    let mut command = assert_cmd::Command::from_std(Folder::with(&[]).command(arguments));
    let output = command.current_dir(".").write_stdin(input).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[track_caller]
fn formats(written: &str, wanted: &str) {
    for input in [written, wanted] {
        assert_eq!(filter(&["fmt", "-"], input), (Some(0), wanted.to_owned()));
    }
}

#[test]
fn spaces_follow_meaning() {
    formats("let a=b-1- - ( c )*f (x :- 1 ,E . m)", "let a = b - 1 - -(c) * f(x: -1, E.m)\n");
    formats("scale S - 1..1{a,b}", "scale S -1 .. 1 { a, b }\n");
    formats("tree t{wait(x);wait - 1s;f (x);not(x)}", "tree t { wait (x); wait -1s; f(x); not (x) }\n");
    formats("tree t{match x{- 1=>f({a})}}", "tree t { match x { -1 => f({ a }) } }\n");
    formats("test \"a  b\"{tick->running[ tick (1) ]}", "test \"a  b\" { tick -> running [tick(1)] }\n");
}

#[test]
fn a_proof_is_spaced_by_meaning() {
    formats(
        "prove\"p\"{run wait- t;tick(1s);assume- x<xs [0];always(a)or running (b);possibly- 1>x}",
        "prove \"p\" { run wait -t; tick (1s); assume -x < xs[0]; always (a) or running(b); possibly -1 > x }\n",
    );
    formats(
        "prove \"p\"{whenever(a)then- x>0 within(1s);whenever always (1)then(b)within- t}",
        "prove \"p\" { whenever (a) then -x > 0 within (1s); whenever always(1) then (b) within -t }\n",
    );
}

#[test]
fn a_whenever_goes_on_around_its_then() {
    formats(
        "prove \"p\"\n{run sequence{\na}\nwhenever a\nthen b within 1s\nwhenever a then\nalways within 1s\nalways a or\nb\n}",
        "prove \"p\" {\n  run sequence {\n    a\n  }\n  whenever a\n    then b within 1s\n  whenever a then\n    always within 1s\n  always a or\n    b\n}\n",
    );
}

#[test]
fn a_slow_cleanup_joins_its_do() {
    formats(
        "tree t{do{\na\n}\nfinally  within(1s)\n{b};do{a}finally within- x{b}}",
        "tree t {\n  do {\n    a\n  } finally within (1s) { b }; do { a } finally within -x { b }\n}\n",
    );
    formats(
        "test \"t\"{stop(1s)times 2->running[stop (1)];stop[a]}",
        "test \"t\" { stop (1s) times 2 -> running [stop(1)]; stop [a] }\n",
    );
}

#[test]
fn an_index_touches_its_list_and_other_brackets_do_not() {
    formats(
        "let a=xs [ - 1 ]+[ 1,2 ] [f (1) [0]]-( xs ) [[0][0]]",
        "let a = xs[-1] + [1, 2][f(1)[0]] - (xs)[[0][0]]\n",
    );
    formats(
        "test \"t\"{given xs=[ ];tick step[a];tick(xs [0])times 2[..,a ( _ ),..];given a=success after(1s)}",
        "test \"t\" { given xs = []; tick step [a]; tick (xs[0]) times 2 [.., a(_), ..]; given a = success after (1s) }\n",
    );
}

#[test]
fn a_word_before_a_value_is_not_called_but_a_name_is() {
    formats(
        "setting s:int=- 1 in- 2..(3)\nset s=- 2\nevent e (a:int=- 1)keep(2)for(1s)\ninput xs:list  int",
        "setting s: int = -1 in -2 .. (3)\nset s = -2\nevent e(a: int = -1) keep (2) for (1s)\ninput xs: list int\n",
    );
    formats(
        "tree t{keep var k=- 1;for x in[1]{on e (a,_){send e (- 1)}};restart when(k>0){eager retry(2){a}recover{b (- 1)}}}",
        "tree t { keep var k = -1; for x in [1] { on e(a, _) { send e(-1) } }; restart when (k > 0) { eager retry (2) { a } recover { b(-1) } } }\n",
    );
    formats("let a=best x in(xs)where(x>0)by- x", "let a = best x in (xs) where (x > 0) by -x\n");
    formats(
        "tree t{on (a){send (1)};by (2);x=best -1+in [0]}",
        "tree t { on(a) { send(1) }; by(2); x = best - 1 + in[0] }\n",
    );
}

#[test]
fn lines_keep_their_meaning_around_by_recover_and_override() {
    formats(
        "let a = best x in xs\nwhere x > 0\nby x\ntree t {\ny = best x in xs\nby x\nby(1)\n}",
        "let a = best x in xs\n  where x > 0\n  by x\ntree t {\n  y = best x in xs\n    by x\n  by(1)\n}\n",
    );
    formats(
        "tree t {\nretry {\na } recover\n{\nb }\nretry {\na\n}\nrecover { b }\n}",
        "tree t {\n  retry {\n    a\n  } recover {\n    b\n  }\n  retry {\n    a\n  }\n  recover { b }\n}\n",
    );
    formats(
        "override rules r(a: A) -> int {\n|a|then|\n|long|1|\n}",
        "override rules r(a: A) -> int {\n  | a    | then |\n  | long | 1    |\n}\n",
    );
}

#[test]
fn a_block_is_on_one_line_or_has_its_braces_apart() {
    formats("tree t\n{ a\nrepeat { b } }", "tree t {\n  a\n  repeat { b }\n}\n");
    formats(
        "tree t {\nif a {\nb }\nelse\n{ c }\ndo {\nd\n}\nfinally { e }\n}",
        "tree t {\n  if a {\n    b\n  } else { c }\n  do {\n    d\n  } finally { e }\n}\n",
    );
    formats("tree t {\nif a { b }\nelse { c }\n}", "tree t {\n  if a { b }\n  else { c }\n}\n");
    formats("tree t {\nf {\na\n}\nfinally { b }\n}", "tree t {\n  f {\n    a\n  }\n  finally { b }\n}\n");
}

#[test]
fn continued_lines_are_indented() {
    formats(
        "let a = b\nand c\nlet d = f(\n1,\ng:\n2\n)",
        "let a = b\n  and c\nlet d = f(\n  1,\n  g:\n    2\n)\n",
    );
    formats(
        "tree t {\nx = if a\nthen 1\nelse 2\nrandom {\n1 =>\nrepeat {\na\n}\n2 => b\n}\n}",
        "tree t {\n  x = if a\n    then 1\n    else 2\n  random {\n    1 =>\n      repeat {\n        a\n      }\n    2 => b\n  }\n}\n",
    );
    formats(
        "rules r(a: A) -> B with and: min,\nor: max {\nif a is x\nand a is y then b\nelse c\n}",
        "rules r(a: A) -> B with and: min,\n    or: max {\n  if a is x\n    and a is y then b\n  else c\n}\n",
    );
}

#[test]
fn comments_and_single_blank_lines_stay() {
    formats(
        "\n\n// top  \n\n\ntree t// head\n{\n\na// one\nlonger   // two\n\n\nf( /* in */1 )\n// last\n\n}\n  // end",
        "// top\n\ntree t // head\n{\n  a      // one\n  longer // two\n\n  f(/* in */ 1)\n  // last\n}\n// end\n",
    );
    formats(" \n\n", "");
}

#[test]
fn columns_line_up_by_display_width() {
    formats(
        "rules r(a: A) -> int {|a|then|\n|:--------------|--:|\n// why\n|漢字漢|- 1|// one\n||2|;|e\u{301}|3|else 0}",
        "rules r(a: A) -> int {
  | a      | then |
  | :----- | ---: |
  // why
  | 漢字漢 | -1   | // one
  |        | 2    |;
  | e\u{301}      | 3    |
  else 0
}
",
    );
    formats(
        "scale S 0 .. 1 {\na=f(0)\nlong=f(1)\n\nb   =f(2)\n}",
        "scale S 0 .. 1 {\n  a    = f(0)\n  long = f(1)\n\n  b = f(2)\n}\n",
    );
    let wide = format!("rules r() -> int {{\n  | then |\n  | {} |\n}}\n", "x".repeat(101));
    formats(&wide, &wide);
}

#[test]
fn line_ends_encoding_and_mark_are_kept() {
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let folder = Folder::with(&[]);
    let path = folder.0.path().join("a.bt");
    for save in forms {
        fs::write(&path, save(UNTIDY)).unwrap();
        assert_eq!(folder.btc(&["fmt"]).status, 0);
        assert_eq!(fs::read(&path).unwrap(), save(TIDY));
    }
}

#[test]
fn check_names_the_files_and_writes_nothing() {
    let folder = Folder::with(&[("a.bt", TIDY), ("b.bt", UNTIDY)]);
    let checked = folder.btc(&["fmt", "--check"]);
    assert_eq!((checked.status, &*checked.out), (1, "would format b.bt\n2 files: 1 would change\n"));
    assert_eq!(folder.read("b.bt"), UNTIDY);
    assert_eq!(folder.btc(&["fmt"]).out, "formatted b.bt\n2 files: 1 changed\n");
    assert_eq!(folder.btc(&["fmt", "--check"]).status, 0);
    assert_eq!(filter(&["fmt", "--check", "-"], UNTIDY), (Some(1), "would format <stdin>\n".into()));
    assert_eq!(filter(&["fmt", "--check", "-"], TIDY), (Some(0), String::new()));
    assert_eq!(folder.btc(&["fmt", "-", "a.bt"]).status, 2);
}

#[test]
fn a_file_with_errors_is_left_alone_and_stops_no_other() {
    let nested =
        |depth, body: &str| format!("tree t {{{}{body}{}}}", "repeat {".repeat(depth), "}".repeat(depth));
    let cases: [(Vec<u8>, &str); 6] = [
        (b"tree   t { a".into(), "never closed"),
        (b"rules r() -> int {\n|then|\n|1|2|\n}".into(), "table-shape"),
        (b"action   a // caf\xe9".into(), "not UTF-8"),
        (nested(10_000, "a").into(), "levels deep"),
        (nested(190, &"a\n".repeat(12_000)).into(), "would be larger"),
        (vec![b' '; 5 << 20], "is larger"),
    ];
    for (bytes, cause) in cases {
        let folder = Folder::with(&[("b.bt", UNTIDY)]);
        let path = folder.0.path().join("a.bt");
        fs::write(&path, &bytes).unwrap();
        let outcome = folder.btc(&["fmt"]);
        assert!(outcome.status == 1 && outcome.err.contains(cause), "{outcome:?}");
        assert!(fs::read(&path).unwrap() == bytes);
        assert_eq!(folder.read("b.bt"), TIDY);
    }
    assert_eq!(filter(&["fmt", "-"], "tree t {"), (Some(1), String::new()));
}

#[test]
fn the_bundled_trees_are_formatted() {
    let root = env!("CARGO_MANIFEST_DIR");
    let paths = ["trees", "src/cli/starter.bt"].map(|path| format!("{root}/{path}"));
    let outcome = Folder::with(&[]).btc(&["fmt", "--check", &paths[0], &paths[1]]);
    assert_eq!(outcome.status, 0, "{outcome:?}");
}

/// The `.bt` files under a folder of the project, by name.
fn samples(folder: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut found = Vec::new();
    for entry in fs::read_dir(root.join(folder)).unwrap() {
        let name = format!("{folder}/{}", entry.unwrap().file_name().to_str().unwrap());
        if root.join(&name).is_dir() {
            found.extend(samples(&name));
        } else if name.ends_with(".bt") {
            found.push((name.clone(), fs::read_to_string(root.join(name)).unwrap()));
        }
    }
    found.sort();
    found
}

/// The same program with other spaces, and with `wild` also other line breaks and more comments.
fn scrambled(text: &str, wild: bool, random: &mut TestRng) -> String {
    let mut pick =
        |choices: &[&'static str]| choices[random.next_u32() as usize % if wild { choices.len() } else { 3 }];
    let (mut scrambled, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => rest[1..].find('"').unwrap() + 2,
            '/' if rest.starts_with("//") => rest.find('\n').unwrap(),
            '/' if rest.starts_with("/*") => rest.find("*/").unwrap() + 2,
            _ => first.len_utf8(),
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        scrambled.extend(match piece {
            " " => ["", pick(&[" ", "   ", "\t", " ", " ", " /* in */ "])],
            "\n" => {
                ["", pick(&["\n", " \n", "\n\t ", "\n\n\n", " // end\n", "\n// own\n", "\n/* a\n b */\n"])]
            }
            "(" | "[" | "{" => [piece, pick(&["", " ", "  ", "\n", "// open\n", "/* a\n b */"])],
            ")" | "]" | "}" => [pick(&["", " ", "  ", "\n", "\n/* close */"]), piece],
            _ => ["", piece],
        });
    }
    scrambled
}

fn comments(mut text: &str) -> Vec<&str> {
    let mut comments = Vec::new();
    while let Some(start) = text.find('/') {
        text = &text[start..];
        let length = match text.as_bytes()[1] {
            b'/' => text.find('\n').unwrap(),
            b'*' => text.find("*/").unwrap() + 2,
            _ => 1,
        };
        comments.extend((length > 1).then(|| text[..length].trim_end()));
        text = &text[length..];
    }
    comments
}

/// Of every `main`, without the remarks that quote the source.
fn bytecode(folder: &Folder, samples: &[(String, String)]) -> Vec<String> {
    let mut lines = Vec::new();
    for (file, _) in samples.iter().filter(|(_, text)| text.contains("tree main")) {
        let shown = folder.btc(&["show", file, "--as", "bytecode"]);
        assert_eq!(shown.status, 0, "{shown:?}");
        lines.extend(shown.out.lines().map(|line| line.split("//").next().unwrap().trim_end().to_owned()));
    }
    lines
}

#[test]
fn scrambled_layouts_settle_and_keep_their_meaning_and_comments() {
    let samples = [samples("trees"), samples("tests/language")].concat();
    let folder = Folder::with(&[]);
    samples.iter().for_each(|(name, text)| folder.write(name, text));
    let original = bytecode(&folder, &samples);
    assert!(original.len() > 100);
    folder.btc(&["fmt"]);
    let tidy: Vec<String> = samples.iter().map(|(name, _)| folder.read(name)).collect();
    for seed in 0..6 {
        let (wild, mut random) = (seed > 0, TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
        let copies: Vec<String> =
            samples.iter().map(|(_, text)| scrambled(text, wild, &mut random)).collect();
        samples.iter().zip(&copies).for_each(|((name, _), copy)| folder.write(name, copy));
        for arguments in [&["fmt"][..], &["fmt", "--check"]] {
            let outcome = folder.btc(arguments);
            assert_eq!(outcome.status, 0, "seed {seed}: {}{}", outcome.out, outcome.err);
        }
        assert_eq!(bytecode(&folder, &samples), original, "seed {seed}");
        for (((name, _), copy), tidy) in samples.iter().zip(&copies).zip(&tidy) {
            let formatted = folder.read(name);
            assert_eq!(comments(&formatted), comments(copy), "seed {seed}: {name}");
            assert!(wild || formatted == *tidy, "spaces alone changed the layout of {name}");
        }
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = folder.btc(&["completions", shell]);
        assert!(script.status == 0 && script.out.contains("fmt") && script.out.contains("deny-warnings"));
    }
    assert_eq!(folder.btc(&["completions", "dos"]).status, 2);
}
