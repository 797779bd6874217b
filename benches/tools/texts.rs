//! The programs that the tools are timed on.

use std::fmt::Write;

/// Declarations that add up to about so many lines.
pub fn ordinary_trees(lines: usize) -> Vec<String> {
    let leaves = [
        "enum Mode { calm, alert }",
        "input mode: Mode",
        "input health: float",
        "condition near(within: float = 8)",
    ];
    let more = [
        "action walk(speed: float = 1)",
        "action strike",
        "action rest",
        "tree t0(pace: float) { walk(pace) }",
    ];
    let tree = |n: usize| {
        format!(
            "tree t{n}(pace: float) {{
  var tries = 0
  priority {{
    while health < {n} * 0.5 and not near {{
      timeout 5s {{ walk(speed: pace * 2) }}
      rest
    }}
    while near(2) {{
      retry 3 {{ tries += 1; strike }}
      tries < 3
    }}
    match mode {{
      calm => wait 1s .. 2s
      alert => selector {{
        strike
        t0(pace + 1)
      }}
    }}
  }}
}}"
        )
    };
    leaves.into_iter().chain(more).map(String::from).chain((1..=lines / 20).map(tree)).collect()
}

pub fn full_grid(inputs: u32) -> String {
    let names: Vec<String> = (0..inputs).map(|input| format!("x{input}")).collect();
    let mut text = "enum Plan { p0, p1, p2, p3 }\nscale Level 0 .. 1 { low, mid, high }\n".to_owned();
    _ = writeln!(
        text,
        "rules grid({}: Level) -> Plan {{\n| {} | then |",
        names.join(": Level, "),
        names.join(" | ")
    );
    for row in 0..3usize.pow(inputs) {
        let cells: Vec<&str> =
            (0..inputs).map(|input| ["low", "mid", "high"][row / 3usize.pow(input) % 3]).collect();
        _ = writeln!(text, "| {} | p{} |", cells.join(" | "), row % 4);
    }
    text + "}\n"
}

pub fn tested_tree(number: usize) -> String {
    format!(
        "input health: float\naction flee\naction fight
tree main {{\n  while health < {number} {{ flee }} else {{ timeout 2s {{ fight }} }}\n}}
test \"it flees when hurt\" {{
  run main\n  given health = {number}\n  given fight = running\n  tick -> running [start fight]
  given health = -1\n  tick 1s -> success [halt fight, flee]\n}}\n"
    )
}

/// Names and texts: the leaves, 20 files of trees that import them, and one that imports those.
pub fn project(lines: usize) -> Vec<(String, String)> {
    let mut leaves = ordinary_trees(lines);
    let trees = leaves.split_off(leaves.len() - lines / 20);
    let parts = trees.chunks(trees.len() / 20).enumerate();
    let mut files: Vec<_> = parts
        .map(|(n, trees)| (format!("part{n}.bt"), format!("import leaves\n{}", trees.join("\n"))))
        .collect();
    let imports: String = files.iter().map(|(name, _)| format!("import {name:?}\n")).collect();
    let calls: String = (1..=trees.len()).map(|n| format!("t{n}(1)\n")).collect();
    files.insert(0, ("leaves.bt".into(), leaves.join("\n")));
    files.push(("main.bt".into(), format!("{imports}tree main {{\n{calls}}}")));
    files
}

/// Names and texts: `all.bt`, which imports so many files, each of which imports it and has a `main` and a test.
pub fn files_that_import_all(count: usize) -> Vec<(String, String)> {
    let imports: String = (0..count).map(|n| format!("import \"part{n}.bt\"\n")).collect();
    let mut declarations = ordinary_trees(20 * count);
    let trees = declarations.split_off(declarations.len() - count);
    let mut files = vec![("all.bt".to_owned(), format!("{}\n{imports}", declarations.join("\n")))];
    for (n, tree) in trees.iter().enumerate() {
        let (own, next) = (n + 1, (n + 1) % count + 1);
        let text = format!(
            "import \"all.bt\"\n{tree}\ntree main {{ t{own}(1); t{next}(2) }}
test \"it rests\" {{ run rest; tick -> success [rest] }}\n"
        );
        files.push((format!("part{n}.bt"), text));
    }
    files
}

/// A tree of so many branches, and as many tests of it.
pub fn tests_of_a_wide_tree(count: usize) -> String {
    let mut text = "input order: int\naction work(n: int)\ntree main {\n  selector {\n".to_owned();
    for n in 0..count {
        _ = writeln!(text, "    sequence {{ order == {n}; work({n}) }}");
    }
    text += "  }\n}\n";
    for n in 0..count {
        _ = writeln!(text, "test \"{n}\" {{ run main; given order = {n}; tick -> success [work({n})] }}");
    }
    text
}

/// So many trees on one line, each with a warning. It starts with `action step`, and ends in a call of that.
pub fn one_long_line(count: usize) -> String {
    let trees: String =
        (0..count).map(|n| format!("tree t{n}(idle: int) {{ /* é */ step; step }}; ")).collect();
    format!("action step; {trees}tree main {{ step }}")
}

/// Ten nodes of BehaviorTree.CPP, with leaves and keys of their own, scripts, and a skip.
fn xml_branch(n: usize) -> String {
    format!(
        r#"<!-- Station {n} -->
<Fallback name="station {n}">
  <ScriptCondition code="done{n} &amp;&amp; charge > {n}"/>
  <RetryUntilSuccessful num_attempts="3">
    <ReactiveSequence>
      <Inverter><Blocked/></Inverter>
      <Timeout msec="5000"><Drive{n} goal="{{goal{n}}}" speed="0.5" _skipIf="charge == 0"/></Timeout>
    </ReactiveSequence>
  </RetryUntilSuccessful>
  <Report code="{{code}}" _onSuccess="done{n} := true"/>
  <Script code="charge -= 1"/>
</Fallback>
"#
    )
}

fn xml_document(main: &str, others: &str, branches: usize) -> String {
    let model = |n| {
        format!(
            r#"<Action ID="Drive{n}"><input_port name="goal" type="Pose"/><input_port name="speed"/></Action>"#
        )
    };
    let models: String = (0..branches).map(model).collect();
    format!(
        r#"<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>{main}</Sequence></BehaviorTree>
{others}<TreeNodesModel>{models}</TreeNodesModel></root>"#
    )
}

pub fn xml_of_one_tree(nodes: usize) -> String {
    xml_document(&(0..nodes / 10).map(xml_branch).collect::<String>(), "", nodes / 10)
}

pub fn xml_of_subtrees(nodes: usize) -> String {
    let call = |n| format!(r#"<SubTree ID="Station{n}" charge="{{battery}}" _autoremap="true"/>"#);
    let tree = |n| format!(r#"<BehaviorTree ID="Station{n}">{}</BehaviorTree>"#, xml_branch(n));
    let (calls, trees): (String, String) = (0..nodes / 10).map(|n| (call(n), tree(n))).unzip();
    xml_document(&calls, &trees, nodes / 10)
}
