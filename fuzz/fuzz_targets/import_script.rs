//! Imports any text as a script of BehaviorTree.CPP.

#![no_main]

mod import;

libfuzzer_sys::fuzz_target!(|script: &str| {
    let code = script.replace('&', "&amp;").replace('"', "&quot;").replace('\0', "");
    let tree = format!(r#"<root><BehaviorTree><ScriptCondition code="{code}"/></BehaviorTree></root>"#);
    // What parses must give a program. Any other error would be the checker's, about what we wrote.
    for error in import::import("tree.xml", tree.as_bytes())
        .iter()
        .filter(|it| it.severity() == btlang::Severity::Error)
    {
        let is_of_the_script = error.message().contains("script") || error.code() == "limit";
        assert!(is_of_the_script, "{error}");
    }
});
