//! Keys, ports and types.

use super::{imported, models, subtree, tree};

const COUNTER: &str = r#"<Sequence><Script code="count += 1"/><Show n="{count}"/></Sequence>"#;

fn show() -> String {
    models(r#"<Action ID="Show"><input_port name="n" type="int"/></Action>"#)
}

#[test]
fn each_use_of_a_subtree_keeps_its_own_keys() {
    let calls = r#"<Sequence><SubTree ID="T"/><SubTree ID="T" count="5"/><SubTree ID="T" count="{total}"/></Sequence>"#;
    tree(calls, &(subtree("T", COUNTER) + &show()))
        .has("tree T(out count: int)")
        .ticks("given total = 10; tick [Show(1), Show(6), Show(11)]; tick [Show(2), Show(7), Show(12)]; expect total == 12");
    tree(r#"<SubTree ID="T"/>"#, &(subtree("T", COUNTER) + &show())).has("tree T { keep var count = 0");
}

#[test]
fn a_remapped_port_follows_its_key_and_a_literal_needs_not() {
    let rest = subtree("T", r#"<Show n="{n}"/>"#) + &subtree("U", r#"<Show n="{n}"/>"#) + &show();
    tree(r#"<Sequence><SubTree ID="T" n="{=}"/><SubTree ID="U" n="3"/></Sequence>"#, &rest)
        .has("T(n) U(n: 3)")
        .has("tree T(live n: int)")
        .has("tree U(n: int)")
        .ticks("given Show = running; tick [start Show(0)]; given n = 2; tick [resume Show(2)]");
}

#[test]
fn autoremap_shares_all_but_private_keys() {
    let inner = subtree("T", r#"<Script code="shared += 1; _own += 1; @top := _own"/>"#);
    tree(r#"<SubTree ID="T" _autoremap="true"/>"#, &inner)
        .has("tree T { keep var _own = 0 shared += 1")
        .has("var top = 0");
    let outer = subtree("U", r#"<SubTree ID="T" _autoremap="true"/>"#) + &inner;
    tree(r#"<SubTree ID="U"/>"#, &outer).has("tree U { keep var shared = 0 T(shared) }");
}

#[test]
fn version_3_has_its_own_ways_to_name_keys() {
    let calls = r#"<SubTree ID="T" n="a"/><SubTreePlus ID="T" n="7"/><SubTree ID="T" __shared_blackboard="true"/>
                   <SubTreePlus ID="T" __autoremap="1"/><T n="a"/>
<Read to="a"/>"#;
    let read = models(r#"<Action ID="Read"><output_port name="to"/></Action>"#);
    let trees =
        subtree("Main", &format!("<Sequence>{calls}</Sequence>")) + &subtree("T", r#"<Show n="${n}"/>"#);
    imported("a.xml", format!(r#"<root main_tree_to_execute="Main">{trees}{}{read}</root>"#, show()))
        .warns(&[("guessed@2", "taken for the tree")])
        .has("T(n: a) T(n: 7) T(n) T(n) //")
        .has("T(n: a) Read(to: a)");
}

#[test]
fn a_model_gives_types_directions_defaults_and_words() {
    let model = models(
        r#"<Action ID="Go"><input_port name="speed" type="double" default="0.5">In m/s.</input_port>
           <input_port name="goal" type="geometry_msgs::msg::Pose" default="{goal}"/>
           <input_port name="frame" type="std::string"/><output_port name="code" type="uint16_t"/></Action>"#,
    );
    tree(r#"<Sequence><Go/><Go speed="2" code="{code}"/></Sequence>"#, &model)
        .warns(&[])
        .declares("/// - `speed`: In m/s. action Go(goal: Pose, speed: float = 0.5, out code: int = _, frame: string = none)")
        .ticks("given goal = Pose(1); tick [Go(Pose(1), 0.5, none), Go(Pose(1), 2, none)]");
}

#[test]
fn a_subtrees_model_gives_defaults_to_its_uses_and_to_the_entry() {
    let model = |id| format!(r#"<SubTree ID="{id}"><input_port name="n" default="4"/></SubTree>"#);
    let rest = subtree("T", r#"<Show n="{n}"/>"#) + &show() + &models(&(model("T") + &model("Main")));
    tree(r#"<Sequence><Show n="{n}"/><SubTree ID="T"/></Sequence>"#, &rest).has("var n = 4").has("T(n: 4)");
}

#[test]
fn with_no_model_the_uses_tell() {
    let uses = r#"<Go to="{a}" speed="1" on="true" id="007" pose="1;2" mix="{b}"/><Go to="{a}" speed="0.5" mix="3" on=""/>"#;
    tree(&format!("<Sequence>{uses}</Sequence>"), "")
        .warns(&[("guessed@3", "`Go` has no model")])
        .declares("Go(out to: Value, speed: float, on: bool = none, id: string = none, pose: string = none, mix: int)")
        .has("var b = 0");
}

#[test]
fn types_spread_through_scripts() {
    let code = "c := b; b := a / 2; i := 1; i += 1; f := 1; f = 1.5; s := 'x'; t := s; ok := level > 3 &amp;&amp; flag";
    let result = tree(&format!(r#"<Sequence><Script code="{code}"/><Sleep msec="{{ms}}"/></Sequence>"#), "");
    for declaration in [
        "a = 0.0",
        "c = 0.0",
        "i = 0\n",
        "f = 0.0",
        "t = \"\"",
        "ok = false",
        "level = 0.0",
        "flag = false",
        "ms = 0\n",
    ] {
        assert!(result.text.contains(&format!("var {declaration}")), "{declaration} in\n{}", result.text);
    }
}

#[test]
fn a_value_of_two_types_is_converted_or_gets_a_second_parameter() {
    let model = models(r#"<Action ID="Go"><input_port name="to" type="Pose"/></Action>"#);
    tree(r#"<Go to="1;2"/>"#, &model).warns(&[]).declares("Go(to: string)");
    tree(r#"<Sequence><Go to="1;2"/><Go to="{goal}"/></Sequence>"#, &model)
        .has(r#"Go(to: string_to_Pose("1;2"))"#);
    tree(r#"<Sequence><Script code="a := 1; b := 'x'"/><Get it="{a}"/><Get it="{b}"/></Sequence>"#, "")
        .has("Get(it: a) // Guessed")
        .declares("Get(out it: int = _, out it_string: string = _)");
}

#[test]
fn a_name_in_capitals_is_taken_for_an_enums() {
    tree(r#"<A _skipIf="state == IDLE"/>"#, "").warns(&[("guessed@3", "`IDLE`")]).declares("input IDLE: int");
    tree(r#"<A _while="ARMED"/>"#, "").declares("input ARMED: bool");
}

#[test]
fn what_the_library_reads_otherwise_than_it_looks_is_a_warning() {
    let model =
        models(r#"<Action ID="Read"><output_port name="to"/><input_port name="n" type="int"/></Action>"#);
    for (node, words) in [
        (r#"<A _skipIf="a || b &amp;&amp; c"/>"#, "more tightly"),
        (r#"<A _skipif="a"/>"#, "left out"),
        (r#"<Read to="a"/>"#, "writes nothing"),
        (r#"<Read n="3O"/>"#, "not of its model's type"),
        (r#"<SetBlackboard output_key="{a}" value="1"/>"#, "the key to write"),
    ] {
        tree(node, &model).warns(&[("guessed@3", words)]);
    }
    tree("<A/>", r#"<Include path="b.xml"/>"#).warns(&[("guessed@5", "left out")]);
    tree(r#"<SubTree ID="T"/>"#, &subtree("T", r#"<A _skipIf="x"/>"#))
        .warns(&[("guessed@5", "nothing gives `x`")]);
}

#[test]
fn a_key_keeps_its_type_when_it_is_only_read_beside_another() {
    let model = models(r#"<Action ID="Get"><output_port name="it" type="bool"/></Action>"#);
    let calls = r#"<SubTree ID="T" a="{ok}"/><SubTree ID="T" a="{n}"/>"#;
    let nodes = format!(
        r#"<Get it="{{ok}}"/><ScriptCondition code="n != ok || 1"/><Script code="m := ok; n := 5; m = n"/>{calls}"#
    );
    tree(&format!("<Sequence>{nodes}</Sequence>"), &(subtree("T", r#"<A _skipIf="a"/>"#) + &model))
        .ticks("tick -> success [Get, A]; expect n == 5; expect m == 5");
}

#[test]
fn a_key_in_capitals_is_passed_on_like_any_other() {
    let rest = subtree("T", r#"<SubTree ID="U" _autoremap="true"/>"#)
        + &subtree("U", r#"<ScriptCondition code="MOST == 5"/>"#);
    tree(r#"<Sequence><Script code="MOST := 1"/><SubTree ID="T" MOST="5"/></Sequence>"#, &rest)
        .warns(&[])
        .ticks("tick -> success");
}

#[test]
fn version_4_passes_over_a_shared_blackboard() {
    tree(
        r#"<SubTree ID="T" __shared_blackboard="true" y="{x}"/>"#,
        &subtree("T", r#"<Script code="y := 3; x := y + 1; x += 1"/>"#),
    )
    .warns(&[("guessed@3", "passes over")])
    .ticks("tick; expect x == 3");
}

#[test]
fn a_default_that_is_no_literal_is_left_to_the_host() {
    let model = models(r#"<Action ID="Go"><input_port name="most" type="double" default="inf"/></Action>"#);
    tree("<Go/>", &model).declares("the host is to take `inf`. action Go(most: float = none)");
}
