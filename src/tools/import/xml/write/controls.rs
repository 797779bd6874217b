//! Their nodes with several children.

use super::Writer;
use super::code::{
    Body, Code, Form, answer, block, blocks, call, chain, choice, composite, flat, line, one, setup,
};
use super::expr::Value;
use super::guards::{Skip, with_notes_of};
use crate::base::words::count;
use crate::tools::import::notes::cannot_import;
use crate::tools::import::xml::tree::{Composite, Expr, Guard, Kind, Node, Script};
use crate::tools::import::xml::ty::Type;

/// The most tests that are joined into one.
const LONGEST_TEST: usize = 6;

impl Writer<'_> {
    pub fn composite(&mut self, node: &Node, kind: Composite, skip: &Skip) -> Body {
        if matches!(kind, Composite::AsyncSequence | Composite::AsyncFallback | Composite::SequenceWithMemory)
            && node.children.len() > 1
        {
            self.warn_of_extra_tick(node, "children");
        }
        if kind.is_reactive() || matches!(kind, Composite::Pipeline | Composite::Nonblocking) {
            self.context.share(node.children.len());
        }
        let resets = self.prepare_controllers(node, kind);
        // A skipped child lets it go on, and the whole is skipped if all of them are.
        let goes_on = Skip { succeeds: !kind.selects(), mark: None };
        let body = if !node.traits.skips_within || skip.is_just(goes_on.succeeds) {
            self.children(node, kind, &goes_on, None)
        } else if node.children.len() == 1 {
            self.children(node, kind, skip, None)
        } else if let Some(any_runs) = self.any_child_runs(node, kind) {
            let body = self.children(node, kind, &goes_on, None);
            if kind.is_reactive() { skip.except_while(&any_runs, body) } else { skip.unless(any_runs, body) }
        } else {
            self.counting_skips(node, kind, skip)
        };
        if resets.is_empty() { body } else { chain([resets, body]) }
    }

    /// Where the children's guards tell that beforehand.
    fn any_child_runs(&mut self, node: &Node, kind: Composite) -> Option<Value> {
        let wanted = match kind {
            Composite::Sequence | Composite::Fallback => Guard::SkipIf,
            _ if kind.is_reactive() => Guard::While,
            _ => return None,
        };
        let guards = node.children.iter().map(|child| match &child.guards[..] {
            [(guard, script)]
                if *guard == wanted && !child.traits.skips_within && script.assignments.is_empty() =>
            {
                Some(script)
            }
            _ => None,
        });
        let scripts =
            guards.collect::<Option<Vec<&Script>>>().filter(|scripts| scripts.len() <= LONGEST_TEST)?;
        let tests = scripts
            .into_iter()
            .map(|script| if wanted == Guard::While { self.test(script) } else { self.test(script).not() });
        tests.reduce(|any, test| any.joined("or", &test))
    }

    fn counting_skips(&mut self, node: &Node, kind: Composite, skip: &Skip) -> Body {
        let skipped = self.local("var", "skipped", &Type::Int, None);
        let counting = Skip { succeeds: !kind.selects(), mark: Some(format!("{skipped} += 1")) };
        let all = Value::atom(&skipped, Type::Int)
            .compared("==", &Value::atom(node.children.len().to_string(), Type::Int));
        let reset = setup(format!("{skipped} = 0"));
        if kind.is_reactive() || kind == Composite::Pipeline {
            let reset = if kind.selects() { vec![reset, answer(false)] } else { vec![reset] };
            return skip.after(self.children(node, kind, &counting, Some(reset)), all);
        }
        if matches!(kind, Composite::SequenceWithMemory | Composite::SequenceStar) {
            self.not_exact(
                node.span,
                "this counts as skipped only if all its children are, since it was last entered",
            );
        }
        chain([vec![reset], skip.after(self.children(node, kind, &counting, None), all)])
    }

    /// `first` is a child of ours, before theirs.
    fn children(&mut self, node: &Node, kind: Composite, skip: &Skip, first: Option<Body>) -> Body {
        let leading = &node.children[..node.children.len() - 1];
        let tests = if kind == Composite::ReactiveSequence {
            leading.iter().take_while(|child| child.plain_test().is_some()).count().min(LONGEST_TEST)
        } else {
            0
        };
        let guard = leading[..tests]
            .iter()
            .map(|test| self.test(&test.operands[0]))
            .reduce(|all, test| all.joined("and", &test));
        let mut children: Vec<Body> = first.into_iter().collect();
        children.extend(node.children[tests..].iter().map(|child| self.node(child, skip)));
        let head = match kind {
            Composite::Sequence | Composite::AsyncSequence => {
                return vec![
                    Form::Blocks(vec![("sequence".to_owned(), children.into_iter().flatten().collect())])
                        .into(),
                ];
            }
            Composite::Nonblocking => return self.nonblocking(children),
            Composite::SequenceStar if self.context.may_be_halted => return self.sequence_star(children),
            Composite::SequenceStar => {
                self.not_exact(
                    node.span,
                    "if the host halts the tree, this keeps its place, where theirs starts again",
                );
                "memory sequence"
            }
            Composite::SequenceWithMemory => "memory sequence",
            Composite::Fallback | Composite::AsyncFallback => "selector",
            Composite::ReactiveFallback => "reactive selector",
            Composite::ReactiveSequence => "reactive sequence",
            Composite::Pipeline => "pipeline sequence",
        };
        let Some(guard) = guard else { return vec![composite(head, children)] };
        let body = if children.len() == 1 { children.remove(0) } else { vec![composite(head, children)] };
        with_notes_of(&leading[..tests], Skip::FAIL.except_while(&guard, body))
    }

    fn sequence_star(&mut self, children: Vec<Body>) -> Body {
        let (failed, first) = (
            self.local("keep var", "failed_step", &Type::Int, None),
            self.local("var", "first_step", &Type::Int, None),
        );
        let helper = self.helper("star_step");
        let step = |(body, step): (Body, usize)| {
            call(helper.clone(), vec![step.to_string(), first.clone(), failed.clone()], [(None, body)])
        };
        [setup(format!("{first} = {failed}")), setup(format!("{failed} = 0"))]
            .into_iter()
            .chain(children.into_iter().zip(1..).map(step))
            .collect()
    }

    pub fn parallel(&mut self, node: &Node) -> Body {
        let all = node.children.len() as i64;
        self.context.share(node.children.len());
        let [successes, failures] = [0, 1].map(|place| self.threshold(node, &node.operands[place]));
        let counts_skips = node.operands[0].constant().is_none_or(|count| count < 0);
        if !counts_skips && node.children.iter().all(|child| child.traits.skips) {
            self.not_exact(
                node.span,
                "if all its children are skipped, this goes on running, where theirs is skipped",
            );
        }
        let children: Vec<Body> =
            node.children
                .iter()
                .map(|child| {
                    if counts_skips { self.folded(node, child, true) } else { self.until_not_skipped(child) }
                })
                .collect();
        let head = match (&successes, &failures) {
            (Ok(successes), _) if *successes == all => "parallel".to_owned(),
            (Ok(1), Ok(1)) => "race".to_owned(),
            (Ok(successes), Ok(failures)) if successes + failures > all => format!("parallel {successes}"),
            _ => {
                let [successes, failures] = [successes, failures]
                    .map(|count| count.map_or_else(|text| text, |count| count.to_string()));
                return self.tally(children, &successes, &failures);
            }
        };
        vec![composite(head, children)]
    }

    /// From 1 to the number of children, or an expression if it is read from a key.
    fn threshold(&mut self, node: &Node, written: &Script) -> Result<i64, String> {
        let all = node.children.len() as i64;
        let Some(number) = written.constant() else {
            self.not_exact(written.span, "this is read once, on entry");
            return Err(format!("{}({}, {all})", self.helper("threshold"), self.operand(written).text));
        };
        let threshold = if number < 0 { all + number + 1 } else { number };
        if !(1..=all).contains(&threshold) {
            let message = format!(
                "with {}, this must be from 1 to {all}, or from -1 to -{all}",
                count(all as usize, "node")
            );
            self.findings.push(cannot_import(written.span, message));
        }
        Ok(threshold.clamp(1, all))
    }

    fn until_not_skipped(&mut self, child: &Node) -> Body {
        if !child.traits.skips {
            return self.node(child, &Skip::FAIL);
        }

        let flag = self.flag("was_skipped").text;
        let body = self.node(child, &Skip { succeeds: false, mark: Some(format!("{flag} = true")) });
        vec![call(self.helper("until_not_skipped"), vec![flag], [(None, body)])]
    }

    fn tally(&mut self, children: Vec<Body>, successes: &str, failures: &str) -> Body {
        let left = ["successes_left", "failures_left"].map(|name| self.local("var", name, &Type::Int, None));
        let mut body =
            vec![setup(format!("{} = {successes}", left[0])), setup(format!("{} = {failures}", left[1]))];
        if successes.parse::<i64>().and(failures.parse::<i64>()).is_err() {
            // It also fails once success is out of reach.
            let out_of_reach = format!("{} - {}", children.len() + 1, left[0]);
            body.push(block(
                format!("if {} > {out_of_reach}", left[1]),
                vec![line(format!("{} = {out_of_reach}", left[1]))],
            ));
        }
        let helper = self.helper("tally");
        let race = composite(
            "race",
            children.into_iter().map(|child| vec![call(helper.clone(), left.to_vec(), [(None, child)])]),
        );
        body.push(Code { allows: Some("parallel-write"), ..race });
        body
    }

    pub fn parallel_all(&mut self, node: &Node) -> Body {
        self.context.is_beside_others |= node.children.len() > 1;
        let most =
            self.threshold(node, &node.operands[0]).map_or_else(|text| text, |count| count.to_string());
        let failures = self.local("var", "failures", &Type::Int, None);
        let counting = |child| {
            vec![composite(
                "selector",
                [self.folded(node, child, true), vec![line(format!("{failures} += 1"))]],
            )]
        };
        let all = Code {
            allows: Some("parallel-write"),
            ..composite("parallel", node.children.iter().map(counting))
        };
        vec![setup(format!("{failures} = 0")), all, line(format!("{failures} < {most}"))]
    }

    /// `IfThenElse` and `WhileDoElse`.
    pub fn branches(&mut self, node: &Node, skip: &Skip) -> Body {
        let (follows, test) = (node.kind == Kind::WhileDoElse, &node.children[0]);
        if follows || node.children.len() == 2 {
            self.warn_if_not_reset(node, test);
        }
        if follows && test.traits.runs {
            self.not_exact(
                test.span,
                "if this answers running, the branch that runs is halted, where theirs is only not ticked",
            );
        }
        let plain = test.plain_test().map(|test| self.test(test));
        let tested = if plain.is_none() { self.folded(node, test, false) } else { Vec::new() };
        if follows {
            self.context.share(2);
        }
        let (then, otherwise) =
            (self.node(&node.children[1], skip), node.children.get(2).map(|child| self.node(child, skip)));
        let tests = &node.children[..usize::from(plain.is_some())];
        let body = match (plain, otherwise) {
            (Some(test), Some(otherwise)) => vec![choice(
                format!("{} {}", if follows { "while" } else { "if" }, test.head()),
                then,
                otherwise,
            )],
            (Some(test), None) if follows => Skip::FAIL.except_while(&test, then),
            (Some(test), None) => Skip::FAIL.unless(test, then),
            (None, None) if follows => vec![composite("reactive sequence", [tested, then])],
            (None, None) => chain([tested, then]),
            (None, Some(otherwise)) => {
                vec![self.helper_call(&node.id, [("test", tested), ("then", then), ("otherwise", otherwise)])]
            }
        };
        with_notes_of(tests, body)
    }

    pub fn switch(&mut self, node: &Node, skip: &Skip) -> Body {
        let branches: Vec<Body> = node.children.iter().map(|child| flat(self.node(child, skip))).collect();
        if let Some((subject, patterns)) = self.patterns(&node.operands) {
            let arms = patterns.into_iter().chain(["_".to_owned()]).zip(branches).collect();
            return vec![Form::Match { subject: subject.head(), arms }.into()];
        }
        let mut heads: Vec<String> =
            node.operands.iter().map(|test| format!("else while {}", self.test(test).head())).collect();
        heads[0].drain(.."else ".len());
        vec![blocks(heads.into_iter().chain(["else".to_owned()]).zip(branches))]
    }

    /// The variable and its cases, if `match` can have them.
    fn patterns(&mut self, comparisons: &[Script]) -> Option<(Value, Vec<String>)> {
        let (mut subject, mut patterns) = (None, Vec::new());
        for comparison in comparisons {
            let [Expr::Key(key), Expr::Text(case) | Expr::String(case)] = comparison.value.as_ref()?.parts()
            else {
                return None;
            };
            let subject = subject.insert(self.key(key));
            if matches!(subject.ty, Type::Float | Type::Bool) || case.is_empty() && subject.ty != Type::String
            {
                return None;
            }
            patterns.push(self.constant(case, &subject.ty)?.text);
        }
        Some((subject?, patterns))
    }

    pub fn try_catch(&mut self, node: &Node, catches_halt: bool) -> Body {
        let (catch, attempts) = node.children.split_last().expect("it has children");
        let is_all_skipped = attempts.iter().all(|child| child.traits.skips);
        let attempt = |child| {
            if is_all_skipped { self.folded(node, child, true) } else { self.node(child, &Skip::SUCCEED) }
        };
        let attempt = flat(attempts.iter().flat_map(attempt).collect());
        // One cleanup cannot hold another.
        let can_catch_halt = !catch.traits.watches_halt;
        if catches_halt && can_catch_halt && (!catch.children.is_empty() || catch.subtree().is_some()) {
            self.not_exact(catch.span, "what this remembers is kept apart for halts and for failures");
        }
        let catch = self.node(catch, &Skip::FAIL);
        if catches_halt && !can_catch_halt {
            self.not_exact(
                node.span,
                "the last child is not run on a halt, since it has something of its own to do on one",
            );
        } else if catches_halt {
            return vec![self.helper_call("TryCatch", [("attempt", attempt), ("catch", catch)])];
        }
        vec![composite("selector", [vec![one(attempt)], chain([catch, vec![answer(false)]])])]
    }
}
