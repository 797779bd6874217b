//! Includes, `--with`, `--entry`, and the file of declarations.

use super::{file, models, subtree, tree};
use crate::{Folder, Outcome};

fn library(trees: &str) -> String {
    format!("<root BTCPP_format=\"4\">{trees}</root>")
}

fn import(folder: &Folder, file: &str, options: &[&str]) -> Outcome {
    folder.btc(&[&["import", file, "-o", "out.bt"], options].concat())
}

#[track_caller]
fn result(folder: &Folder, file: &str, options: &[&str]) -> String {
    let outcome = import(folder, file, &[options, &["--force"]].concat());
    assert_eq!(outcome.status, 0, "{outcome:?}");
    assert_eq!(folder.btc(&["check", "out.bt"]).status, 0);
    folder.read("out.bt")
}

#[track_caller]
fn refuses(folder: &Folder, file: &str, options: &[&str], words: &[&str]) {
    let outcome = import(folder, file, options);
    assert!(outcome.status == 1 && words.iter().all(|words| outcome.err.contains(words)), "{outcome:?}");
    assert!(!folder.path("out.bt").exists());
}

const USES_T: &str = r#"<SubTree ID="T"/>"#;

#[test]
fn includes_start_from_their_own_file_or_from_a_package() {
    let folder = Folder::with(&[
        ("p.btproj", &library(r#"<include path="a/main.xml"/><include path="a/../a/b/t.xml"/>"#)),
        ("a/main.xml", &file(USES_T, r#"<include path="b\t.xml"/>"#)),
        (
            "a/b/t.xml",
            &library(
                &(subtree("T", r#"<SubTree ID="U"/>"#) + r#"<include ros_pkg="arm" path="trees/u.xml"/>"#),
            ),
        ),
        ("ws/arm/trees/u.xml", &library(&subtree("U", "<Grip/>"))),
    ]);
    refuses(&folder, "p.btproj", &[], &["no package `arm`", "t.xml:1", "--with"]);
    assert!(
        result(&folder, "p.btproj", &["--with", "ws"]).ends_with("tree T {\n  U\n}\n\ntree U {\n  Grip\n}\n")
    );
}

#[test]
fn with_finds_a_package_by_its_manifest_and_another_machines_file_by_its_end() {
    let includes = r#"<include ros_pkg="arm" path="t.xml"/><include path="/opt/gone/share/leg/u.xml"/>"#;
    let folder = Folder::with(&[
        ("a.xml", &file(r#"<Sequence><SubTree ID="T"/><SubTree ID="U"/></Sequence>"#, includes)),
        ("src/repo/package.xml", "<package><name>arm</name></package>"),
        ("src/repo/t.xml", &format!("<!-- Ours -->{}", library(&subtree("T", "<Grip/>")))),
        ("src/head/u.xml", &library(&subtree("U", "<Wrong/>"))),
        ("src/leg/u.xml", &library(&subtree("U", "<Step/>"))),
    ]);
    let text = result(&folder, "a.xml", &["--with", "src"]);
    assert!(
        text.contains("// Ours\ntree T") && text.contains("Step") && text.contains("`u.xml` is taken"),
        "{text}"
    );
}

#[test]
fn a_leaf_may_have_the_name_of_a_tree() {
    tree(r#"<Sequence><Main/><T/><SubTree ID="T"/></Sequence>"#, &subtree("T", "<T/>"))
        .warns(&[])
        .has("Main T T_");
    let old = format!(
        "<root>{}</root>",
        subtree("Dock", r#"<Root><Sequence><Dock/><SubTree ID="Vendor" to="goal"/></Sequence></Root>"#)
    );
    super::imported("a.xml", old).has("Vendor(to: goal)").declares("action Dock");
}

#[test]
fn declarations_that_a_model_or_a_tree_has_outdated_are_a_warning() {
    let first = tree(r#"<Sequence><Go to="{goal}"/><SubTree ID="T"/></Sequence>"#, "");
    first
        .folder
        .write("more.xml", &library(&(subtree("T", "<AlwaysSuccess/>") + &models(r#"<Action ID="Go"/>"#))));
    let text = result(&first.folder, "a.xml", &["--with", "more.xml"]);
    assert!(
        text.contains("its guessed declaration is followed") && text.contains("not what is declared"),
        "{text}"
    );
}

#[test]
fn a_declared_value_reaches_into_subtrees_and_times() {
    let folder = Folder::with(&[
        (
            "a.xml",
            &file(
                r#"<Timeout msec="{limit}"><SubTree ID="T"/></Timeout>"#,
                &subtree("T", r#"<ScriptCondition code="near"/>"#),
            ),
        ),
        ("out_leaves.bt", "condition near\ninput limit: duration\n"),
    ]);
    assert!(result(&folder, "a.xml", &[]).ends_with("timeout limit { T }\n}\n\ntree T {\n  near\n}\n"));
}

#[cfg(unix)]
#[test]
fn a_stand_in_is_imported_by_the_real_way_from_the_output() {
    let folder = Folder::with(&[
        ("a.xml", &file("<Mine><A/></Mine>", "")),
        ("nodes.bt", "tree Mine(a: tree) { a }"),
        ("deep/down/keep", ""),
    ]);
    folder.link("short", "deep/down");
    assert_eq!(folder.btc(&["import", "a.xml", "-o", "short/a.bt", "--with", "nodes.bt"]).status, 0);
    assert_eq!(folder.btc(&["check", "short/a.bt"]).status, 0);
}

#[cfg(unix)]
#[test]
fn a_pipe_in_a_folder_is_not_waited_for() {
    let folder = Folder::with(&[("a.xml", &file("<A/>", "")), ("out.bt", "")]);
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe.bt")).status().unwrap().success());
    assert!(result(&folder, "a.xml", &["--with", "."]).contains("tree main"));
}

#[test]
fn a_bad_include_is_an_error_there() {
    let including = |path: &str| file("<A/>", &format!(r#"<include path="{path}"/>"#));
    let folder = Folder::with(&[
        ("a.xml", &including("b.xml")),
        ("b.xml", &library(r#"<include path="./a.xml"/>"#)),
        ("gone.xml", &including("none.xml")),
        ("nosy.xml", &including("secret")),
        ("secret", "password <"),
    ]);
    refuses(&folder, "a.xml", &[], &["in a circle", "a.xml:5", "b.xml:1"]);
    refuses(&folder, "gone.xml", &[], &["cannot read `none.xml`", "no such file"]);
    refuses(&folder, "nosy.xml", &[], &["holds no `<root>`"]);
    assert!(!import(&folder, "nosy.xml", &[]).err.contains("password"));
    for depth in 0..=200 {
        folder.write(&format!("{depth}.xml"), &including(&format!("{}.xml", depth + 1)));
    }
    refuses(&folder, "0.xml", &[], &["error[limit]", "200 files deep"]);
}

#[test]
fn the_file_nearest_its_user_gives_a_subtree() {
    let folder = Folder::with(&[
        ("a/main.xml", &file(USES_T, "")),
        ("a/deep/t.xml", &library(&subtree("T", "<Sequence><Near/><SubTree ID=\"U\"/></Sequence>"))),
        ("a/deep/u.xml", &library(&subtree("U", "<Beside/>"))),
        ("a/u.xml", &library(&subtree("U", "<Wrong/>"))),
        ("t.xml", &library(&subtree("T", "<Wrong/>"))),
        ("a/broken.xml", "<root><BehaviorTree ID=\"Broken\">"),
        ("a/package.xml", "<package><name>"),
        ("a/needs.xml", &file(r#"<SubTree ID="Broken"/>"#, "")),
    ]);
    refuses(&folder, "a/needs.xml", &["--with", "."], &["never closed", "broken.xml"]);
    refuses(&folder, "a/main.xml", &["--with", "a/broken.xml"], &["never closed"]);
    let text = result(&folder, "a/main.xml", &["--with", "."]);
    assert!(text.contains("Near") && text.contains("Beside") && !text.contains("Wrong"), "{text}");
}

#[test]
fn a_subtree_that_is_found_nowhere_becomes_an_action() {
    tree(r#"<SubTree ID="Open Gripper"/>"#, "")
        .warns(&[("guessed@3", "becomes an action")])
        .declares("action Open_Gripper");
}

#[test]
fn the_entry_is_asked_for_or_stated_or_alone_unused() {
    let trees = subtree("T", "<A/>") + &subtree("U", USES_T) + &subtree("V", "<B/>");
    let stated = library(&trees).replace("<root", "<root main_tree_to_execute=\"V\"");
    let folder = Folder::with(&[("a.xml", &library(&trees)), ("b.xml", &stated), ("none.xml", &library(""))]);
    refuses(&folder, "a.xml", &[], &["which of its trees", "--entry", "`U` and `V`"]);
    refuses(&folder, "a.xml", &["--entry", "Nothing"], &["`Nothing`", "no such tree"]);
    refuses(&folder, "none.xml", &[], &["no `BehaviorTree`"]);
    assert!(result(&folder, "b.xml", &[]).contains("/// V\ntree main {\n  B\n}\n\ntree T {"));
    let text = result(&folder, "b.xml", &["--entry", "T"]);
    assert!(
        text.contains("/// T\ntree main") && text.contains("`U`, which the entry does not use, is left out")
    );
}

#[test]
fn an_error_in_a_tree_that_the_entry_never_reaches_leaves_that_out() {
    let others = [
        ("Odd", "<Odd><A/></Odd>"),
        ("User", r#"<SubTree ID="Odd"/>"#),
        ("Loop", r#"<SubTree ID="Loop"/>"#),
        ("Fine", "<B/>"),
    ];
    let trees: String = others.iter().map(|(id, node)| subtree(id, node) + "\n").collect();
    let result = super::imported(
        "a.xml",
        file("<A/>", &trees).replace("<root", "<root main_tree_to_execute=\"Main\""),
    );
    result.warns(&[
        ("not-exact@5", "has children"),
        ("not-exact@6", "it uses `Odd`"),
        ("not-exact@7", "uses itself"),
    ]);
    result.has("tree Fine { B }");
}

#[test]
fn the_tree_that_an_unknown_node_asks_for_makes_the_import_work() {
    let node = r#"<Control ID="My Vote" least="2" result="{won}"><A with="{other}"/><Sequence name="Both"><B/><C/></Sequence></Control>"#;
    let folder = Folder::with(&[("a.xml", &file(node, ""))]);
    let error: serde_json::Value =
        serde_json::from_str(&import(&folder, "a.xml", &["--format", "json"]).out).unwrap();
    let shown = error["help"].as_str().unwrap().split_once("\n\n").unwrap().1;
    assert!(
        shown.contains("tree My_Vote(least: int, out result: Value, child_1: tree, child_2: tree)"),
        "{shown}"
    );
    folder.write("lib/nodes.bt", shown);
    for with in ["lib/nodes.bt", "."] {
        assert!(result(&folder, "a.xml", &["--with", with]).contains("import \"lib/nodes.bt\""));
    }
}

#[test]
fn a_stand_in_goes_by_its_children_and_outranks_a_built_in_only_if_named() {
    let nodes =
        "tree Vote1(a: tree) { a }\ntree Vote2(a: tree, b: tree) { a; b }\ntree Inverter(a: tree) { a }";
    let folder = Folder::with(&[
        ("a.xml", &file("<Vote><Vote><A/></Vote><Inverter><B/></Inverter></Vote>", "")),
        ("three.xml", &file("<Inverter><Vote><A/><B/><C/></Vote></Inverter>", "")),
        ("lib/nodes.bt", nodes),
    ]);
    refuses(&folder, "three.xml", &["--with", "lib"], &["`Vote` has children"]);
    let found = result(&folder, "a.xml", &["--with", "lib"]);
    assert!(
        found.contains("Vote2(") && found.contains("Vote1 { A }") && found.contains("invert { B }"),
        "{found}"
    );
    assert!(result(&folder, "a.xml", &["--with", "lib/nodes.bt"]).contains("Inverter { B }"));
}

#[test]
fn corrected_declarations_are_followed_and_never_changed() {
    let uses =
        r#"<Sequence _skipIf="mode == IDLE"><Near/><Go to="{goal}" gait="walk" speed="1"/></Sequence>"#;
    let mine = "// Mine\r\nenum Mode { IDLE, BUSY }\r\nenum Gait { walk, run }\r\ntype Pose\r\ninput goal: Pose\r\n\
                condition Near\r\naction Go(speed: float, gait: Gait, to: Pose, out code: int)";
    let folder = Folder::with(&[("a.xml", &file(uses, "")), ("out_leaves.bt", mine)]);
    assert_eq!(import(&folder, "a.xml", &[]).out, "wrote out.bt\n");
    let text = folder.read("out.bt");
    assert!(
        text.contains("var mode: Mode = Mode.IDLE\n\n")
            && text.contains("Go(to: goal, gait: Gait.walk, speed: 1.0, code: _)"),
        "{text}"
    );

    std::fs::remove_file(folder.path("out.bt")).unwrap();
    folder.write("a.xml", &file(&uses.replace("speed", "pace"), ""));
    refuses(&folder, "a.xml", &[], &["no parameter `pace`", "a.xml:3", "out_leaves.bt:7"]);
    folder.write("a.xml", &file(&uses.replace("Near", "Far"), ""));
    let outcome = import(&folder, "a.xml", &[]);
    assert!(
        outcome.status == 2 && outcome.err.contains("--force") && !folder.path("out.bt").exists(),
        "{outcome:?}"
    );
    assert_eq!(folder.read("out_leaves.bt"), mine);
    result(&folder, "a.xml", &[]);
    assert_eq!(
        folder.read("out_leaves.bt"),
        format!("{mine}\r\n\r\n// Imported from a.xml.\r\n\r\naction Far\r\n")
    );
}

#[test]
fn broken_declarations_are_reported_and_left_alone() {
    for (mine, words) in [("action Go(", "out_leaves.bt:1"), ("action Go(speed: flaot)", "`float`")] {
        let folder = Folder::with(&[("a.xml", &file(r#"<Go speed="1"/>"#, "")), ("out_leaves.bt", mine)]);
        refuses(&folder, "a.xml", &["--force"], &[words]);
        assert_eq!(folder.read("out_leaves.bt"), mine);
    }
}

#[test]
fn a_key_is_declared_by_the_name_that_it_was_given() {
    let nodes = r#"<Sequence><Dock _skipIf="Dock || match"/><Use x="{a.b}" y="{a_b}"/></Sequence>"#;
    let folder = Folder::with(&[
        ("a.xml", &file(nodes, "")),
        ("out_leaves.bt", "condition Dock_\ncondition match_\nvar a_b = 0\n"),
    ]);
    let text = result(&folder, "a.xml", &[]);
    assert!(text.contains("(Dock_ or match_)") && text.contains("Use(x: a_b_, y: a_b)"), "{text}");
    assert_eq!(text.matches("var ").count(), 1);
}

#[test]
fn importing_again_changes_no_code() {
    let uses = r#"<Script code="a := 1; b := 'x' .. a; Pose := RED"/><Get it="{a}"/><Get it="{b}"/><Go to="{join}"/><Go/>
        <join/><RED/><Pace t="{t}"/><Sleep msec="{t}"/><Pace t="2.5"/><Go a-b="1"/>"#;
    let model = models(
        r#"<Action ID="Go"><input_port name="to" type="Pose"/><input_port name="a_b" default="9"/></Action>"#,
    );
    let first = tree(&format!("<Sequence>{uses}</Sequence>"), &model);
    let leaves = first.folder.read("out_leaves.bt");
    let code = |text: &str| text.lines().filter(|line| !line.contains("// Guessed")).collect::<String>();
    assert_eq!(code(&result(&first.folder, "a.xml", &["--with", "."])), code(&first.text));
    assert_eq!(first.folder.read("out_leaves.bt"), leaves);
}

#[test]
fn wrong_usage_names_its_cause() {
    let folder = Folder::with(&[("a.xml", &file("<A/>", "")), ("a.fll", ""), ("mine.bt", "")]);
    for (arguments, words) in [
        (&["a.xml", "-o", "a.bt", "--with", "gone"][..], "gone"),
        (&["a.xml", "-o", "gone/a.bt"], "folder does not exist"),
        (&["a.xml", "-o", "mine.bt", "--with", "./mine.bt", "--force"], "cannot be the output too"),
        (&["a.fll", "-o", "a.bt", "--entry", "T"], "are for trees"),
    ] {
        let outcome = folder.btc(&[&["import"], arguments].concat());
        assert!(outcome.status == 2 && outcome.err.contains(words), "{outcome:?}");
    }
}

#[test]
fn the_example_that_the_manual_links_is_the_one_that_it_imports() {
    let read = |path: &str| std::fs::read_to_string(path).unwrap();
    let (xml, leaves) = (read("examples/dock/dock.xml"), read("examples/dock/dock_leaves.bt"));
    assert!(read("docs/migrating.md").contains(&xml) && read("docs/migrating.md").contains(&leaves));
    let folder = Folder::with(&[("dock.xml", &xml), ("dock_leaves.bt", &leaves)]);
    folder.btc(&["import", "dock.xml", "-o", "dock.bt"]);
    assert_eq!(folder.read("dock.bt"), read("examples/dock/dock.bt"));
}
