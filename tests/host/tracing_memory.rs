//! What an observer hears of events, kept locals and bound names.

use std::time::Duration;

use btlang::trace::Event;

use crate::reloading::host;
use crate::{Log, link};

#[test]
fn queues_kept_locals_and_bound_names_are_observed() {
    let text = r#"event heard(word: string, n: int) keep 3
        tree count { keep var calls = 0; calls += 1 }
        tree main {
          count
          for n in [1, 2] { send heard("hi", n) }
          for _ in [1] { on heard(_, first) { say(first); a } }
        }"#;
    let behavior = link(&host(), text);
    let (mut agent, mut heard) = (behavior.spawn(0), Vec::new());
    for _ in 0..2 {
        behavior.tick_observed(
            &mut agent,
            &mut Log::new(),
            Duration::ZERO,
            &mut |event: Event| match event {
                Event::Began(moment) => {
                    let queues: Vec<_> = moment.queues().map(|queue| (queue.name(), queue)).collect();
                    heard.push(format!("{:?} {queues:?}", moment.variables().collect::<Vec<_>>()));
                }
                Event::Changed(variable) => {
                    heard.push(format!("{variable} in {}", variable.owner().unwrap().kind()))
                }
                _ => {}
            },
        );
    }
    let expected = [
        r#"[calls = 0] [("heard", [])]"#,
        "calls = 1 in tree",
        "n = 1 in for",
        "n = 2 in for",
        "first = 1 in on",
        r#"[calls = 1, first = 1] [("heard", [heard("hi", 2)])]"#,
    ];
    assert_eq!(heard, expected);
}
