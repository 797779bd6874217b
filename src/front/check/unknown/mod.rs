//! Words for names that mean nothing, or more than one thing.

mod declaration;
mod nearest;

use nearest::foreign_word;

use super::scope::{Entry, Found, Symbol};
use super::{Checker, error};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{all_of, nearest, one_of};
use crate::front::ir::{Enum, Expr, Local, Named, Question, Role, Type};
use crate::front::syntax::ast::{Name, Reference};
use crate::front::syntax::vocabulary::ANSWER_WORDS;

/// What the place of an unknown name asks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Type,
    /// With a block after it, or not.
    Node(bool),
    Action,
    Event,
    Variable,
    Value(Option<Type>),
}

impl Checker<'_> {
    /// What a lookup found, unless two things are equally near.
    pub(super) fn settle(&mut self, found: Found, name: &Name) -> Entry {
        let (entry, Some(rival)) = (found.entry, found.rival) else {
            self.note_use(name, found.entry.span);
            return found.entry;
        };
        let finding =
            Finding::new(Code::AmbiguousName, name.span, format!("`{}` could mean two things", name.text))
                .also(entry.span, "this one")
                .also(rival.span, "or this one");
        self.report(match (entry.symbol, rival.symbol) {
            (Symbol::Member(one, _), Symbol::Member(other, _)) => {
                let written = [one, other].map(|id| format!("{}.{}", self.program.enums[id].name, name.text));
                finding
                    .help(format!("write {}", one_of(&written)))
                    .replace_with(&written[0])
                    .replace_with(&written[1])
            }
            _ => finding.help("both files are imported equally near; rename one of the two"),
        });
        Entry { symbol: Symbol::Broken, ..entry }
    }

    pub(super) fn unknown(&mut self, name: &Name, wanted: Wanted) -> Expr {
        self.unknown_taking(name, wanted, Some(""))
    }

    pub(super) fn unknown_call(&mut self, call: &Reference, wanted: Wanted) -> Expr {
        if let Some(finding) = self.unknown_question(call) {
            return self.fail(finding);
        }
        let types = self.check_arguments_loosely(call);
        if let [Type::List(_)] = types[..]
            && matches!(call.name.text.as_str(), "len" | "length" | "size")
        {
            let message = format!("there is no value named `{}`", call.name.text);
            return self.fail(Finding::new(Code::UnknownName, call.name.span, message).did_you_mean("count"));
        }
        let parameters = self.parameters_for(call, &types);
        self.unknown_taking(&call.name, wanted, parameters.as_deref())
    }

    /// `parameters` are those that a leaf of this name would need, if they can be told.
    fn unknown_taking(&mut self, name: &Name, wanted: Wanted, parameters: Option<&str>) -> Expr {
        let text = name.text.as_str();
        let noun = match wanted {
            Wanted::Type => "type",
            Wanted::Node(_) => "action, tree or condition",
            Wanted::Action => "action",
            Wanted::Event => "event",
            Wanted::Variable => "variable",
            Wanted::Value(_) => "value",
        };
        let finding =
            Finding::new(Code::UnknownName, name.span, format!("there is no {noun} named `{text}`"));
        if self.frame.in_test
            && let Some(help) = self.out_of_a_tests_reach(text, wanted)
        {
            return self.fail(finding.help(help));
        }
        if matches!(wanted, Wanted::Value(_))
            && self.frame.askable.is_some()
            && Question::named(text).is_some()
        {
            return self.fail(finding.help(format!("to ask about an action, name it: `{text}(walk)`")));
        }
        if wanted == Wanted::Node(true) && matches!(text, "every" | "once") {
            let start = Span::new(name.span.file, 0..0);
            let finding = finding.help("it is a tree of the standard module: add `import std`");
            return self.fail(finding.fix("Import `std`", start, "import std\n"));
        }
        if let Some(help) = half_a_form(text).filter(|_| wanted == Wanted::Node(true)) {
            return self.fail(finding.help(help));
        }
        if matches!(wanted, Wanted::Value(_))
            && let Some(bound) = self.out_of_sight(text)
        {
            let finding = finding.also(bound, "this one is known only inside its `on`, `for` or `best`");
            return self.fail(finding.help("to use it afterwards, assign it to a `var`"));
        }
        if matches!(wanted, Wanted::Value(_))
            && let Some(help) = self.unnamed_value(text)
        {
            return self.fail(finding.help(help));
        }
        if wanted == Wanted::Type && text == "list" {
            return self.fail(finding.help("say what it holds, as in `list int` or `list Place`"));
        }
        // What the host sets has often lost its quotes to a shell.
        let lacks_quotes = wanted == Wanted::Value(Some(Type::String))
            && self.files[self.frame.file as usize].is_the_hosts_set;
        let mut meant =
            foreign_word(text, wanted).map(str::to_owned).or_else(|| self.nearest_name(text, wanted));
        meant.take_if(|_| lacks_quotes);
        // It may well be declared in the import that failed.
        if meant.is_none() && self.scope.view(self.frame.file).is_incomplete() {
            return error(name.span);
        }
        let finding = match (meant, wanted) {
            (Some(meant), _) => finding.did_you_mean(&meant),
            (None, Wanted::Value(Some(Type::Enum(id)))) => {
                let Enum { name, members, .. } = &self.program.enums[id];
                finding.help(format!("the members of `{name}` are {}", all_of(members)))
            }
            (None, Wanted::Value(Some(Type::String))) => {
                finding.help(format!("text goes in quotes: `\"{text}\"`"))
            }
            (None, Wanted::Value(Some(ty @ Type::Host(_)))) if self.frame.in_test => {
                let ty = self.program.type_name(ty);
                finding.help(format!(
                    "in {}, write `{ty}(1)`, `{ty}(2)` and so on for its values",
                    self.block_noun()
                ))
            }
            (None, Wanted::Value(_)) if matches!(text, "random" | "rand" | "chance") => finding.help(
                "chance is a node, not a value: `random { 3 => rest, 7 => work }` draws an arm by weight",
            ),
            (None, Wanted::Value(_)) if text == "range" => finding.help(
                "to do something several times, write `repeat 3`; for the numbers, list them: `[0, 1, 2]`",
            ),
            (None, Wanted::Node(true)) => {
                finding.help(format!("to take a block, declare `tree {text}(body: tree)`"))
            }
            (None, _) => {
                let declaration = self.declaration_for(text, parameters.unwrap_or_default(), wanted);
                finding.help(format!("declare it, as in `{declaration}`, or import the file that does"))
            }
        };
        self.fail(self.offer_leaf(finding, text, parameters, wanted))
    }

    /// Names that mean something nearby, but not where a test uses them.
    fn out_of_a_tests_reach(&mut self, text: &str, wanted: Wanted) -> Option<String> {
        if matches!(wanted, Wanted::Value(_)) && ANSWER_WORDS.contains(&text) {
            if self.frame.in_proof {
                return Some("a condition sees no tree's answer; ask about an action: `failed(walk)`".into());
            }
            return Some(format!(
                "a condition is `true` or `false`; to check the tree's answer, write `tick -> {text}`"
            ));
        }
        if !matches!(wanted, Wanted::Value(_) | Wanted::Variable) || !self.may_suggest() {
            return None;
        }
        self.suggestion_work.update(|work| work + 50 * self.scope.name_count());
        let is_it = |local: &Local| local.role == Role::Variable && local.name.text == text;
        let view = self.scope.view(self.frame.file);
        let mut seen = self.program.trees.iter().filter(|(_, tree)| view.sees(tree.name.span.file));
        let (_, tree) = seen.find(|(_, tree)| tree.locals.iter().any(is_it))?;
        Some(format!(
            "it is local to the tree `{}`; {} sees only a top-level `var`",
            tree.name,
            self.block_noun()
        ))
    }

    fn block_noun(&self) -> &'static str {
        if self.frame.in_proof { "a `prove` block" } else { "a test" }
    }

    /// A name that is not among a few known ones: "`Size` has no member `huge`".
    pub(super) fn not_among<'n>(
        &self,
        name: &Name,
        code: Code,
        owner: &str,
        noun: &str,
        known: impl Iterator<Item = &'n str> + Clone,
    ) -> Finding {
        let finding = Finding::new(code, name.span, format!("`{owner}` has no {noun} `{}`", name.text));
        match nearest(&name.text, known.clone().take_while(|known| self.may_compare(&name.text, known))) {
            Some(meant) => finding.did_you_mean(meant),
            None if noun == "term" && matches!(name.text.as_str(), "any" | "all" | "x") => {
                finding.help("for any value, write `-` in a row, and leave the parameter out of an `if`")
            }
            None if known.clone().next().is_none() => finding.help(format!("it has no {noun}s")),
            None => finding.help(format!("write {}", one_of(known))),
        }
    }
}

/// Words that are part of a node, but alone before a block are only a name.
fn half_a_form(word: &str) -> Option<&'static str> {
    Some(match word {
        "recover" => "`recover` goes on the line of the `}` that closes its `retry`: `} recover {`",
        "pipeline" => "write `pipeline sequence { … }`",
        "memory" => "write `memory sequence { … }` or `memory for item in … { … }`",
        "eager" => "write `eager repeat { … }` or `eager retry { … }`",
        "restart" => "say on what condition: `restart when heard { … }`",
        "on" => "name an event, as in `on heard(at) { … }`; to follow a condition, write `while`",
        _ => return None,
    })
}

pub fn texts(names: &[Named]) -> impl Iterator<Item = &str> + Clone {
    names.iter().map(|name| name.text.as_str())
}
