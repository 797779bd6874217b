//! Nav2's nodes that the language has no word for.

use super::Writer;
use super::code::{Body, Code, answer, block, call, chain, choice, composite, line, setup};
use super::guards::Skip;
use super::helpers::Sort;
use crate::tools::import::xml::tree::{Composite, Expr, Kind, Node, Operator, Script};
use crate::tools::import::xml::ty::Type;

impl Writer<'_> {
    /// Two parents tick a child again without resetting it. Only there does a controller remember that it has run.
    /// Gives the lines that make their controllers forget.
    pub fn prepare_controllers(&mut self, parent: &Node, kind: Composite) -> Body {
        let ticked_again = match kind {
            // It ends with its last child.
            Composite::Pipeline => &parent.children[..parent.children.len() - 1],
            Composite::Nonblocking => &parent.children,
            _ => return Vec::new(),
        };
        let mut resets = Vec::new();
        for child in ticked_again {
            if let Kind::Controller(_) = child.kind {
                let flag = self.flag("has_run").text;
                resets.push(setup(format!("{flag} = false")));
                self.controller_flags.insert(child.span, flag);
            }
            self.warn_if_not_reset(parent, child);
        }
        resets
    }

    pub fn controller(&mut self, node: &Node, helper: &str, skip: &Skip) -> Body {
        let Some(has_run) = self.controller_flags.remove(&node.span) else {
            let mut body = self.node(&node.children[0], skip);
            body[0].comments.insert(
                0,
                format!("A `{helper}` stood here, to no effect: its parent resets it whenever it ends."),
            );
            return body;
        };
        if node.children[0].traits.skips {
            self.not_exact(node.span, "if its child is skipped, this waits as it does after a success");
        }
        let names: &[&str] = match helper {
            "RateController" => &["hz"],
            "DistanceController" => &["distance"],
            "SpeedController" => &["min_rate", "max_rate", "min_speed", "max_speed"],
            _ => &[],
        };
        let mut arguments: Vec<String> = names
            .iter()
            .zip(&node.operands)
            .map(|(name, value)| format!("{name}: {}", self.operand(value).text))
            .collect();
        arguments.insert(0, has_run);
        vec![call(self.helper(helper), arguments, [(None, self.node(&node.children[0], skip))])]
    }

    /// It succeeds when all its children do so in one tick.
    pub fn nonblocking(&mut self, children: Vec<Body>) -> Body {
        let left = self.local("var", "successes_left", &Type::Int, None);
        let reset = block("repeat", vec![line(format!("{left} = {}", children.len()))]);
        let rounds = children
            .into_iter()
            .map(|child| block("repeat", chain([child, vec![line(format!("{left} -= 1"))]])));
        let all = [reset].into_iter().chain(rounds).chain([line(format!("wait until {left} == 0"))]);
        vec![Code { allows: Some("parallel-write"), ..composite("race", all.map(|code| vec![code])) }]
    }

    pub fn persistent_sequence(&mut self, node: &Node) -> Body {
        self.not_exact(
            node.operands[0].span,
            "a change of this while a child runs takes effect when that has ended",
        );
        let rewind = self.assignments(&node.operands[0]);
        let (key, span) = (&node.operands[0].assignments[0].0, node.span);
        let (mut steps, is_all_skipped) = (Vec::new(), node.children.iter().all(|child| child.traits.skips));
        for (child, number) in node.children.iter().zip(1..) {
            let is_due = Expr::binary(Operator::Order("<"), Expr::Key(key.clone()), Expr::Int(number));
            let is_due = self.test(&Script::of(is_due, None, span));
            let advance = self.assignments(&Script::assigning(key.clone(), Expr::Int(number), span));
            let body = if is_all_skipped {
                self.folded(node, child, true)
            } else {
                self.node(child, &Skip::SUCCEED)
            };
            steps.extend(Skip::SUCCEED.unless(is_due, chain([body, advance])));
        }
        vec![composite("selector", [chain([steps, rewind.clone()]), chain([rewind, vec![answer(false)]])])]
    }

    pub fn round_robin(&mut self, node: &Node, wraps: bool) -> Body {
        let count = node.children.len();
        let wanted = format!("{}RoundRobin{count}", if wraps { "Wrapping" } else { "" });
        let helper = self.provide(&wanted, Sort::Own, |_, name| round_robin(name, count, wraps));
        let children: Vec<Body> = node.children.iter().map(|child| self.folded(node, child, false)).collect();
        vec![call(helper, Vec::new(), children.into_iter().map(|child| (None, child)))]
    }

    pub fn goal_updater(&mut self, node: &Node, skip: &Skip) -> Body {
        let updates = self.assignments(&node.operands[0]).into_iter().map(|update| vec![update]);
        vec![composite("reactive sequence", updates.chain([self.node(&node.children[0], skip)]))]
    }

    pub fn path_longer_on_approach(&mut self, node: &Node, skip: &Skip) -> Body {
        let message = "the child is halted if the path stops being longer, where theirs is only not ticked";
        self.not_exact(node.span, message);
        let [path, prox_len, length_factor] = [0, 1, 2].map(|place| self.operand(&node.operands[place]));
        let words = "Whether `new` is over `length_factor` times as long as `old`, to the same goal within `prox_len`.";
        let parameters = [
            ("old", &path.ty),
            ("new", &path.ty),
            ("prox_len", &Type::Float),
            ("length_factor", &Type::Float),
        ];
        let input = self.input("is_longer_on_approach", words, &parameters, &Type::Bool);
        let (old, unset) = (self.local("keep var", "old_path", &path.ty, None), self.unset(&path.ty).text);
        let test = format!(
            "while {old} != {unset} and {input}({old}, {}, {}, {})",
            path.text, prox_len.text, length_factor.text
        );
        let remember = || vec![line(format!("{old} = {}", path.text))];
        let body = [
            chain([self.haltable(&node.children[0], skip), remember()]),
            chain([remember(), vec![answer(false)]]),
        ];
        vec![choice(test, vec![composite("selector", body)], remember())]
    }
}

fn round_robin(name: &str, count: usize, wraps: bool) -> String {
    let parameters: Vec<String> = (1..=count).map(|turn| format!("child_{turn}: tree")).collect();
    let head = super::code::with_arguments(&format!("tree {name}"), &parameters, 1);
    let (ending, turns) = if wraps {
        let arms: String = (1..count).map(|turn| format!("{turn} => child_{turn}\n")).collect();
        let step = format!("turn % {count} + 1");
        let recovery = if count > 1 { format!(" recover {{\nturn = {step}\n}}") } else { String::new() };
        (
            "It fails once all have failed in a row",
            format!(
                "eager retry {count} {{\nmatch turn {{\n{arms}_ => child_{count}\n}}\nnext = {step}\n}}{recovery}"
            ),
        )
    } else {
        let turns: String = (1..count)
            .map(|turn| format!("sequence {{ turn <= {turn}; child_{turn}; next = {} }}\n", turn + 1))
            .collect();
        (
            "It fails once the last has ended, even in success",
            format!("selector {{\n{turns}sequence {{ turn <= {count}; child_{count}; fail }}\n}}"),
        )
    };
    format!(
        "/// Tries its children in turn until one succeeds, and next time goes on after that one.\n\
         /// {ending}. After a failure or a halt, it starts with the first.\n\
         {head} {{\nkeep var next = 1\nvar turn = next\nnext = 1\n{turns}\n}}"
    )
}
