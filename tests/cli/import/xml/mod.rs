//! `btc import` of BehaviorTree.CPP's XML.

mod files;
mod keys;
mod mistakes;
mod nodes;
mod scripts;
mod text;

use super::{Imported, imported};

/// A file of version 4, with `node` as its first tree.
fn file(node: &str, rest: &str) -> String {
    format!(
        "<root BTCPP_format=\"4\">\n<BehaviorTree ID=\"Main\">\n{node}\n</BehaviorTree>\n{rest}\n</root>\n"
    )
}

fn subtree(id: &str, node: &str) -> String {
    format!("<BehaviorTree ID=\"{id}\">{node}</BehaviorTree>")
}

fn models(nodes: &str) -> String {
    format!("<TreeNodesModel>{nodes}</TreeNodesModel>")
}

#[track_caller]
fn tree(node: &str, rest: &str) -> Imported {
    imported("a.xml", file(node, rest))
}

impl Imported {
    /// However it is laid out.
    #[track_caller]
    fn declares(&self, code: &str) -> &Imported {
        let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ") + " ";
        let leaves = self.folder.read("out_leaves.bt");
        assert!(squeezed(&leaves).contains(&squeezed(code)), "no `{code}` in\n{leaves}");
        self
    }

    #[track_caller]
    fn passes(&self, tests: &str) -> &Imported {
        self.folder.write("tests.bt", &format!("import \"out.bt\"\n{tests}"));
        let outcome = self.folder.btc(&["test", "tests.bt"]);
        assert_eq!(outcome.status, 0, "{}{}\n{}", outcome.out, outcome.err, self.text);
        self
    }

    /// With the steps of one test of `main`.
    #[track_caller]
    fn ticks(&self, steps: &str) -> &Imported {
        self.passes(&format!("test \"it\" {{\nrun main\n{steps}\n}}"))
    }
}
