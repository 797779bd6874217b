//! Their names, comments and text.

use super::super::is_the_same_however_saved;
use super::{file, imported, models, subtree, tree};

const COMMENTED: &str = r#"<?xml version="1.0"?>
<!-- By us -->
<root BTCPP_format="4">
  <!-- ////////// -->
  <!-- The only tree -->
  <BehaviorTree ID="Night Shift" _description="Does the round.">
    <Fallback name="Round">
      <!-- First
           of all -->
      <A name="A"/> <!-- behind A -->

      <B name="Last resort" _description="Seldom needed." _uid="7"/>
      <!-- <C/> -->
    </Fallback>
  </BehaviorTree>
</root>
"#;

#[test]
fn names_and_comments_stay_where_they_were() {
    let expected = "\
// Imported from a.xml.
//
// By us

import \"out_leaves.bt\"

// The only tree
/// Night Shift
/// Does the round.
tree main {
  /// Round
  selector {
    // First
    // of all
    // behind A
    A

    // Seldom needed.
    /// Last resort
    B
    // <C/>
  }
}
";
    assert_eq!(imported("a.xml", COMMENTED).warns(&[]).text, expected);
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_result() {
    let others = [
        COMMENTED.replace('\n', " \t\n"),
        COMMENTED.replace('"', "'"),
        format!("\u{feff}\n{}", COMMENTED.trim_end()),
    ];
    is_the_same_however_saved("a.xml", COMMENTED, others);
}

#[test]
fn entities_of_the_files_own_are_not_expanded() {
    let entities = r#"<!DOCTYPE root [<!ENTITY a "aa"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "a.xml">]>"#;
    imported("a.xml", entities.to_owned() + &file(r#"<Say text="&b;&c; &lt;&#65;&#x42; & <"/>"#, ""))
        .has(r#"Say(text: "&b;&c; <AB & <")"#);
}

#[test]
fn their_text_stays_text() {
    let text = "*/ &quot;); Evil \\&#10;Evil&#13;Evil \u{2028}Evil \u{1b}[2J";
    let port = format!(r#"<input_port name="text">{text}</input_port>"#);
    let node = format!(
        "<!--allow(unreachable)\n/ Evil\rEvil --><Say name=\"{text}\" _description=\"{text}\" text=\"{text}\"/>"
    );
    let result = tree(&node, &models(&format!(r#"<Action ID="Say">{port}</Action>"#)));
    result
        .warns(&[("not-exact@5", "control character")])
        .has("// \"allow(unreachable)\" // / Evil // Evil")
        .ticks("tick [Say]");
    assert!(
        !(result.text.clone() + &result.folder.read("out_leaves.bt")).contains(['\u{1b}', '\r', '\u{2028}'])
    );
}

#[test]
fn a_name_keeps_its_spelling_where_it_can() {
    let leaves = r#"<Action ID="Go Home"/><Go_Home/><Action ID="3d-scan"/><wait/><Größe in.mm="{größe}" if="{Größe}"/>"#;
    tree(&format!("<Sequence>{leaves}</Sequence>"), "")
        .has("Go_Home_ Go_Home _3d_scan wait_ Größe(in_mm: größe, if_: Größe_)");
}

#[test]
fn any_word_of_ours_can_be_a_key_a_port_a_leaf_a_tree_or_a_type() {
    let vocabulary =
        include_str!("../../../../src/front/syntax/vocabulary.rs").split("mod tests").next().unwrap();
    let ours = "main now abs round min int bool string duration Value was_skipped rounds RunOnce time_limit on_halt body";
    let words =
        vocabulary.split('"').skip(1).step_by(2).filter(|word| !["cli", "true", "false"].contains(word));
    let uses = |word: &str| {
        format!(
            r#"<Script code="{word} := 1; {word} += 1"/><ScriptCondition code="{word} > 1"/><Sleep msec="{{{word}}}"/>
            <Timeout msec="{{{word}}}"><Repeat num_cycles="{{{word}}}"><Use {word}="{{{word}}}"/></Repeat></Timeout>
            <Switch2 variable="{{{word}}}" case_1="1" case_2="2"><A/><B _onHalted="{word} := 0"/><C/></Switch2>
            <ForceFailure><RunOnce _while="{word}"><A/></RunOnce></ForceFailure>"#
        )
    };
    let words = Vec::from_iter(std::collections::BTreeSet::from_iter(words.chain(ours.split(' '))));
    for words in words.chunks(25) {
        let each = |write: &dyn Fn(&str) -> String| words.iter().map(|word| write(word)).collect::<String>();
        let as_keys = each(&uses);
        let own = subtree("T", &format!("<Sequence>{as_keys}</Sequence>"));
        let remapped = each(&|word| format!(r#" {word}="{{=}}""#));
        tree(&format!(r#"<Sequence>{as_keys}<SubTree ID="T"{remapped}/><SubTree ID="T"/></Sequence>"#), &own)
            .ticks("tick; tick 1s");

        let as_leaves =
            each(&|word| format!(r#"<Action ID="{word}" p="{{{word}}}"/>"#)).replace("\"RunOnce", "\"Run");
        let types =
            each(&|word| format!(r#"<Action ID="{word}"><input_port name="p" type="my::{word}"/></Action>"#));
        tree(&format!("<Sequence>{as_leaves}{}</Sequence>", uses("x")), &models(&types)).ticks("tick");

        let calls = each(&|word| format!(r#"<SubTree ID="{word}"/>"#));
        tree(&format!("<Sequence>{calls}{}</Sequence>", uses("x")), &each(&|word| subtree(word, "<A/>")))
            .ticks("tick");
    }
}
