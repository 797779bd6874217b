//! `running(walk)` and its like. Each is an input that the checker makes up, and a test or the prover answers.

use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{nearest, one_of};
use crate::front::check::scope::{Entry, Namespace, Symbol};
use crate::front::check::unknown::Wanted;
use crate::front::check::{Checker, error};
use crate::front::ir::{Expr, ExprKind, Id, Leaf, Named, Question, Test, Tree, Type};
use crate::front::syntax::ast::{self, Reference};

/// Where questions can be asked: the trees that are scripted there, each with the action that stands for it.
pub type Askable = foldhash::HashMap<Id<Tree>, Id<Leaf>>;

impl Checker<'_> {
    /// Checks a condition of a `prove` block, or of a test's `expect`.
    pub(in crate::front::check) fn asking<T>(
        &mut self,
        test: Option<&Test>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.frame.askable = Some(test.map(|test| test.stand_ins.trees.clone()).unwrap_or_default());
        let checked = check(self);
        self.frame.askable = None;
        checked
    }

    pub(super) fn question(&mut self, question: Question, call: &Reference, span: Span) -> Expr {
        let Some(action) = self.asked_action(question.word(), call, span) else { return error(span) };
        let input = match self.question_inputs.get(&(question, action)) {
            Some(&input) => input,
            None => {
                self.made_up_leaf(Named { text: question.word().into(), span }, Vec::new(), Some(Type::Bool))
            }
        };
        self.question_inputs.insert((question, action), input);
        self.program.questions.insert(input, (question, action));
        self.node_of(ExprKind::Input(input), Vec::new(), Type::Bool, span)
    }

    /// Whether its only argument is an action, which nothing but a question can take.
    fn is_about_an_action(&mut self, call: &Reference) -> bool {
        let Some([only]) = call.arguments.as_deref() else { return false };
        let Some(name) = only.value.as_name() else { return false };
        let found = self.scope.lookup(self.frame.file, Namespace::Declarations, &name.text);
        found.is_some_and(|found| matches!(found.entry.symbol, Symbol::Action(_)))
    }

    /// For a call of something that is declared.
    pub(super) fn hidden_question(&mut self, call: &Reference, entry: Entry) -> Option<Finding> {
        let word = Question::named(&call.name.text).filter(|_| self.frame.askable.is_some())?.word();
        let asked = &call.arguments.as_deref()?.first()?.value.as_name()?.text;
        // Such a value would be a proper argument.
        let is_also_a_value = self.find_bound(asked).is_some()
            || self.scope.lookup(self.frame.file, Namespace::Members, asked).is_some();
        (entry.symbol != Symbol::Broken && !is_also_a_value && self.is_about_an_action(call)).then(|| {
            let message =
                format!("`{word}` is {} here, so it cannot ask about an action", entry.symbol.noun());
            Finding::new(Code::Type, call.name.span, message)
                .also(entry.span, "this hides the built-in")
                .help("give the declaration another name")
        })
    }

    /// For a call of an unknown name: a question in the wrong place, or in the wrong words.
    pub(in crate::front::check) fn unknown_question(&mut self, call: &Reference) -> Option<Finding> {
        if !self.is_about_an_action(call) {
            return None;
        }
        let (text, words) = (call.name.text.as_str(), Question::ALL.map(Question::word));
        let unknown = |message| Finding::new(Code::UnknownName, call.name.span, message);
        if self.frame.askable.is_none() {
            let help =
                "in a tree, the action's answer decides what comes next; to know more, keep it in a `var`";
            let message = format!("only an `expect` or a `prove` block's condition can ask `{text}`");
            return words.contains(&text).then(|| unknown(message).help(help));
        }
        let meant = match text.trim_start_matches("is_").trim_start_matches("has_") {
            "running" | "runs" | "active" => Some("running"),
            "started" | "start" | "starts" | "called" => Some("started"),
            "succeeded" | "success" | "succeed" | "succeeds" => Some("succeeded"),
            "failed" | "failure" | "fail" | "fails" => Some("failed"),
            "halted" | "halt" | "halts" | "stopped" | "aborted" | "cancelled" => Some("halted"),
            other => nearest(other, words),
        };
        let finding = unknown(format!("`{text}` is not a question about an action"));
        Some(match meant {
            Some(meant) => finding.did_you_mean(meant),
            None => finding.help(format!("write {}", one_of(words))),
        })
    }

    fn asked_action(&mut self, word: &str, call: &Reference, span: Span) -> Option<Id<Leaf>> {
        let written = match call.arguments.as_deref() {
            Some([ast::Argument { name: None, value }]) if call.block.is_none() => Some(&value.kind),
            _ => None,
        };
        let Some(ast::ExprKind::Reference(asked)) = written else {
            let finding =
                Finding::new(Code::Arguments, span, format!("`{word}` takes the name of one action"));
            self.report(finding.help(format!("write it like `{word}(walk)`")));
            return None;
        };
        let (name, entry) = (&asked.name, self.declared(&asked.name, Wanted::Action)?);
        let scripted = |tree| self.frame.askable.as_ref()?.get(&tree).copied();
        let action = match entry.symbol {
            Symbol::Action(action) => action,
            Symbol::Tree(tree) if let Some(action) = scripted(tree) => action,
            other => {
                let message = format!("`{}` is {}, not an action", name.text, other.noun());
                let help = match other {
                    Symbol::Tree(_) if !self.frame.in_proof => {
                        format!(
                            "ask about an action that it calls, or script it first: `given {} = running`",
                            name.text
                        )
                    }
                    Symbol::Tree(_) => {
                        "ask about an action that it calls, or have it set a top-level `var`".into()
                    }
                    _ if other.is_value() => format!("write `{}` alone", name.text),
                    _ => format!("`{word}` asks only about actions"),
                };
                self.report(
                    Finding::new(Code::Type, name.span, message).also(entry.span, "declared here").help(help),
                );
                return None;
            }
        };
        if asked.arguments.iter().flatten().next().is_some() || asked.block.is_some() {
            let message = format!("`{word}` asks about every call of an action, whatever its arguments");
            self.report(
                Finding::new(Code::Arguments, span, message).help(format!("write `{word}({})`", name.text)),
            );
            return None;
        }
        Some(action)
    }
}
