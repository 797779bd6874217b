//! The calls that a step lists, and the arguments by which a test picks some out.

use super::probe;
use crate::base::diagnostic::{Code, Finding};
use crate::front::check::Checker;
use crate::front::check::scope::Symbol;
use crate::front::check::unknown::Wanted;
use crate::front::ir::{Expected, ExpectedCall, Id, Leaf, Local, Pattern, Phase, Role, Test};
use crate::front::syntax::ast::{self, Reference};

impl Checker<'_> {
    /// The arguments that a test sees: defaults filled in, and `out` parameters left out. Nothing if none is written.
    pub(super) fn patterns(
        &mut self,
        leaf: Id<Leaf>,
        call: &Reference,
        test: &mut Test,
    ) -> Option<Vec<Pattern>> {
        call.arguments.as_ref()?.first()?;
        let leaf = &self.program.leaves[leaf];
        let parameters: Vec<Local> =
            leaf.parameters.iter().filter(|parameter| parameter.role != Role::Out).cloned().collect();
        let (mut patterns, is_made_up, mark) =
            (Vec::new(), leaf.written_name() != leaf.name.text, self.findings.len());
        for (parameter, argument) in
            parameters.iter().zip(self.pair_up(call, &parameters, Some(leaf.name.span)))
        {
            patterns.push(match argument {
                Some(ast::Expr { kind: ast::ExprKind::Wildcard, .. }) => Pattern::Any,
                _ if parameter.is_optional && argument.is_none_or(ast::Expr::is_none) => Pattern::Absent,
                Some(argument) => Pattern::Is(probe(test, self.expect_for(argument, parameter, true))),
                None => parameter
                    .default_argument(call.name.span)
                    .map_or(Pattern::Any, |it| Pattern::Is(probe(test, it))),
            });
        }
        for finding in self.findings[mark..].iter_mut().filter(|it| is_made_up && it.code == Code::Arguments)
        {
            *finding = finding.clone().help(
                "of a scripted tree, a test sees no blocks, lists or `out` parameters: leave those out",
            );
        }
        Some(patterns)
    }

    pub(super) fn events(&mut self, events: Option<&[ast::Event]>, test: &mut Test) -> Option<Vec<Expected>> {
        let mut listed = Vec::new();
        for event in events? {
            let call = event.action.as_ref().and_then(|call| self.listed_call(event, call, test));
            listed.push(Expected { call, span: event.span });
        }
        Some(listed)
    }

    fn listed_call(&mut self, event: &ast::Event, call: &Reference, test: &mut Test) -> Option<ExpectedCall> {
        let name = &call.name;
        let entry = self.declared(name, Wanted::Action)?;
        let action = match entry.symbol {
            Symbol::Action(action) => action,
            Symbol::Tree(tree) if let Some(&action) = test.stand_ins.trees.get(&tree) => action,
            other => {
                let help = match other {
                    Symbol::Tree(_) => format!(
                        "list the actions that it calls, or script it first, as in `given {} = success`",
                        name.text
                    ),
                    Symbol::Event(_) => {
                        format!("the list holds only calls; check the queue with `expect {}`", name.text)
                    }
                    _ => "the list holds only what the host is asked to do: leave this out".to_owned(),
                };
                let message = format!("`{}` is {}, not an action", name.text, other.noun());
                self.report(
                    Finding::new(Code::Type, name.span, message).also(entry.span, "declared here").help(help),
                );
                return None;
            }
        };
        let phase = event.phase.as_ref().map(|phase| match phase.text.as_str() {
            "start" => Phase::Start,
            "resume" => Phase::Resume,
            _ => Phase::Halt,
        });
        if phase == Some(Phase::Halt) && call.arguments.iter().flatten().next().is_some() {
            let finding = Finding::new(Code::Arguments, event.span, "a halt has no arguments");
            self.report(finding.help(format!("write `halt {}`", name.text)));
        }
        Some(ExpectedCall { phase, action, arguments: self.patterns(action, call, test) })
    }
}
