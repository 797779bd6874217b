use std::time::Duration;

use btlang::{Reload, Status};

use crate::reloading::host;
use crate::{Log, link};

const TREE: &str = "
/// The entry tree has no label.
tree main {
  /// Keep busy
  parallel {
    match 1 {
      /// Chores
      1 => { say(1); a }
      _ => fail
    }
    utility {
      /// Rest
      1 => { b }
    }
    do {
      /// Work
      timeout 9s { c }
    } finally {
      /// Report
      say(
        /// Not a node
        2)
    }
  }
}";

#[test]
fn a_path_has_labels_and_still_prints_as_its_source() {
    let behavior = link(&host(), TREE);
    let mut agent = behavior.spawn(0);
    behavior.tick(&mut agent, &mut Log::new(), Duration::ZERO);
    let paths = behavior.running_paths(&agent);
    let shown = |show: fn(&btlang::trace::Node) -> String| -> Vec<String> {
        paths.iter().map(|path| path.iter().map(show).collect::<Vec<_>>().join(" > ")).collect()
    };
    let labelled = [
        "main > Keep busy > match 1 > Chores > a",
        "main > Keep busy > utility > Rest",
        "main > Keep busy > do > Work > c",
    ];
    assert_eq!(shown(|node| format!("{node:#}")), labelled);
    assert_eq!(shown(|node| node.to_string())[0], "main > parallel > match 1 > sequence > a");
    assert_eq!((paths[0][0].label(), paths[0][3].kind()), (None, "sequence"));
}

#[test]
fn editing_labels_disturbs_no_agent() {
    let bare: Vec<&str> = TREE.lines().filter(|line| !line.contains("///")).collect();
    let (bare, edited) = (bare.join("\n"), TREE.replace("/// ", "/// Now\n/// "));
    for (old, new) in [(TREE, &*bare), (&bare, TREE), (TREE, &edited)] {
        let (old, new) = (link(&host(), old), link(&host(), new));
        let (mut agent, mut log) = (old.spawn(0), Log::new());
        old.tick(&mut agent, &mut Log::new(), Duration::ZERO);
        Reload::new(&old, &new).apply(&mut agent, &mut log);
        assert_eq!(new.tick(&mut agent, &mut log, Duration::ZERO), Status::Running);
        assert_eq!(log, ["resume a", "resume b", "resume c"]);
    }
}
