//! Words for names that mean nothing, or more than one thing.

use super::expr::BUILT_IN_VALUES;
use super::scope::{Entry, Found, Namespace, Symbol};
use super::signature::BUILT_IN_TYPES;
use super::{Checker, error};
use crate::diagnostic::{Code, Finding};
use crate::ir::{Expr, Local, Named, Role, Type};
use crate::source::Span;
use crate::syntax::ast::{DeclarationKind, Name, Reference};
use crate::syntax::vocabulary::NODE_WORDS;
use crate::words::{nearest, one_of};

/// Pairs of letters compared in search of the nearest names. Few diagnostics are shown, so later ones go without.
const SUGGESTION_WORK: usize = 200_000_000;

/// What the place of an unknown name asks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Type,
    /// With a block after it, or not.
    Node(bool),
    Action,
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
                finding.help(format!("write {}", one_of(&written))).replace_with(&written[0])
            }
            _ => finding.help("both files are imported equally near; rename one of the two"),
        });
        Entry { symbol: Symbol::Broken, ..entry }
    }

    pub(super) fn unknown(&mut self, name: &Name, wanted: Wanted) -> Expr {
        self.unknown_taking(name, wanted, Some(String::new()))
    }

    pub(super) fn unknown_call(&mut self, call: &Reference, wanted: Wanted) -> Expr {
        let types = self.check_arguments_loosely(call);
        let parameters = self.parameters_for(call, &types);
        self.unknown_taking(&call.name, wanted, parameters)
    }

    /// `parameters` are those that a leaf of this name would need, if they can be told.
    fn unknown_taking(&mut self, name: &Name, wanted: Wanted, parameters: Option<String>) -> Expr {
        let text = name.text.as_str();
        let noun = match wanted {
            Wanted::Type => "type",
            Wanted::Node(_) => "action, tree or condition",
            Wanted::Action => "action",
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
        let meant = foreign_word(text, wanted).map(str::to_owned).or_else(|| self.nearest_name(text, wanted));
        if let Some(meant) = meant {
            return self.fail(finding.did_you_mean(&meant));
        }
        // It may well be declared in the import that failed.
        if self.scope.view(self.frame.file).is_incomplete {
            return error(name.span);
        }
        let declaration = match wanted {
            Wanted::Value(Some(Type::Enum(id))) => {
                let enumeration = &self.program.enums[id];
                let help = format!(
                    "the members of `{}` are {}",
                    enumeration.name,
                    crate::words::all_of(&enumeration.members)
                );
                return self.fail(finding.help(help));
            }
            Wanted::Value(Some(Type::String)) => {
                return self.fail(finding.help(format!("text goes in quotes: `\"{text}\"`")));
            }
            Wanted::Node(true) => {
                return self
                    .fail(finding.help(format!("to take a block, declare `tree {text}(body: tree)`")));
            }
            Wanted::Type => format!("type {text}"),
            Wanted::Node(false) | Wanted::Action => format!("action {text}"),
            Wanted::Variable => format!("var {text} = 0"),
            Wanted::Value(Some(Type::Bool)) => format!("condition {text}"),
            Wanted::Value(Some(Type::Error) | None) => format!("input {text}: float"),
            Wanted::Value(Some(ty)) => format!("input {text}: {}", self.program.type_name(ty)),
        };
        let mut finding =
            finding.help(format!("declare it, as in `{declaration}`, or import the file that does"));
        if let Some(parameters) = parameters
            && !matches!(wanted, Wanted::Type | Wanted::Variable)
            && !NODE_WORDS.contains(&text)
            && self.suggestion_work.get() <= SUGGESTION_WORK
            && let Some((keyword, rest)) = declaration.split_once(' ')
        {
            let leaf = format!("{keyword} {text}{parameters}{}", &rest[text.len()..]);
            finding = finding.fix(format!("Declare `{leaf}`"), self.place_for_a_leaf(), format!("\n{leaf}"));
        }
        self.fail(finding)
    }

    /// `(place: Place, argument2: int)`
    fn parameters_for(&self, call: &Reference, types: &[Type]) -> Option<String> {
        if call.block.is_some() || types.contains(&Type::Error) || types.len() > crate::limits::PARAMETERS {
            return None;
        }
        let (mut names, mut list) = (Vec::new(), Vec::new());
        for (argument, &ty) in call.arguments.iter().flatten().zip(types) {
            let name = argument.name.as_ref().or(argument.value.as_name()).map(|name| name.text.to_string());
            let name = name.filter(|name| !names.contains(name));
            let name = name.unwrap_or_else(|| format!("argument{}", names.len() + 1));
            list.push(format!("{name}: {}", self.program.type_name(ty)));
            names.push(name);
        }
        Some(if list.is_empty() { String::new() } else { format!("({})", list.join(", ")) })
    }

    /// The end of the line of the file's last leaf or import, or else the end of its text.
    fn place_for_a_leaf(&self) -> Span {
        use DeclarationKind::{Action, Condition, Input};
        let file = self.frame.file;
        let (syntax, source) = (&self.files[file as usize].syntax, self.program.sources.file(file));
        let leaf = syntax.declarations.iter().rfind(|it| matches!(it.kind, Action | Condition | Input));
        let last = leaf.map(|leaf| leaf.span).or(syntax.imports.last().map(|import| import.target.span));
        let line_end = last.and_then(|last| {
            let end = source.line_range(source.line_of(last.end as usize)).end;
            let rest = source.text.get(last.end as usize..end)?.trim();
            (rest.is_empty() || rest.starts_with("//")).then_some(end)
        });
        let at = line_end.unwrap_or_else(|| source.text.trim_end().len());
        Span::new(file, at..at)
    }

    /// Names that mean something nearby, but not where a test uses them.
    fn out_of_a_tests_reach(&mut self, text: &str, wanted: Wanted) -> Option<String> {
        if matches!(wanted, Wanted::Value(_)) && matches!(text, "success" | "failure" | "running") {
            return Some(format!(
                "a condition is `true` or `false`; to check the tree's answer, write `tick -> {text}`"
            ));
        }
        if !matches!(wanted, Wanted::Value(_) | Wanted::Variable)
            || self.suggestion_work.get() > SUGGESTION_WORK
        {
            return None;
        }
        self.suggestion_work.update(|work| work + 50 * self.scope.name_count());
        let is_it = |local: &Local| local.role == Role::Variable && local.name.text == text;
        let (_, tree) = self.program.trees.iter().find(|(_, tree)| tree.locals.iter().any(is_it))?;
        Some(format!("it is local to the tree `{}`; a test sees only a top-level `var`", tree.name))
    }

    fn nearest_name(&mut self, text: &str, wanted: Wanted) -> Option<String> {
        if self.suggestion_work.get() > SUGGESTION_WORK || !self.missing.is_empty() {
            return None;
        }
        self.suggestion_work.update(|work| work + 50 * self.scope.name_count());
        let fits = |symbol: Symbol| match wanted {
            Wanted::Type => symbol.is_type(),
            Wanted::Node(_) => symbol.is_value() || matches!(symbol, Symbol::Action(_) | Symbol::Tree(_)),
            Wanted::Action => matches!(symbol, Symbol::Action(_)),
            Wanted::Variable => matches!(symbol, Symbol::Variable(_) | Symbol::Input(_) | Symbol::Action(_)),
            Wanted::Value(_) => symbol.is_value(),
        };
        let declared = self.scope.visible(self.frame.file, Namespace::Declarations);
        let mut names: Vec<&str> = declared
            .filter(|(_, entry)| entry.symbol == Symbol::Broken || fits(entry.symbol))
            .map(|(name, _)| name)
            .collect();
        match wanted {
            Wanted::Type => names.extend(BUILT_IN_TYPES.map(|(name, _)| name)),
            Wanted::Node(_) => names.extend(NODE_WORDS),
            Wanted::Value(_) => {
                names.extend(self.scope.visible(self.frame.file, Namespace::Members).map(|(name, _)| name));
                names.extend(
                    BUILT_IN_VALUES.map(|(name, _)| name).into_iter().chain(["true", "false", "none"]),
                );
            }
            Wanted::Action | Wanted::Variable => {}
        }
        if wanted != Wanted::Type {
            names.extend(self.frame.locals.iter().map(|local| local.name.text.as_str()));
        }
        let compared = names.iter().filter(|name| self.may_compare(text, name)).count();
        (compared == names.len()).then(|| nearest(text, names))?.map(str::to_owned)
    }

    fn may_compare(&self, a: &str, b: &str) -> bool {
        self.suggestion_work.update(|work| work + 50 + a.len() * b.len());
        self.suggestion_work.get() <= SUGGESTION_WORK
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

pub fn texts(names: &[Named]) -> impl Iterator<Item = &str> + Clone {
    names.iter().map(|name| name.text.as_str())
}

/// Our word for what other languages and behavior tree libraries call something.
fn foreign_word(text: &str, wanted: Wanted) -> Option<&'static str> {
    Some(match (wanted, text.to_lowercase().replace('_', "").as_str()) {
        (Wanted::Type, "f32" | "f64" | "double" | "number" | "real") => "float",
        (Wanted::Type, "i32" | "i64" | "u32" | "u64" | "usize" | "integer" | "long") => "int",
        (Wanted::Type, "boolean") => "bool",
        (Wanted::Type, "str" | "text") => "string",
        (Wanted::Type, "time" | "seconds") => "duration",
        (Wanted::Node(true), "fallback" | "select") => "selector",
        (Wanted::Node(true), "reactivefallback" | "reactiveselector") => "reactive selector",
        (Wanted::Node(true), "reactivesequence") => "reactive sequence",
        (Wanted::Node(true), "seq") => "sequence",
        (Wanted::Node(true), "loop" | "forever") => "repeat",
        (Wanted::Node(true), "inverter") => "invert",
        (Wanted::Node(true), "forcesuccess" | "try") => "optional",
        (Wanted::Node(false), "success" | "pass" | "alwayssuccess") => "succeed",
        (Wanted::Node(false), "failure" | "alwaysfailure") => "fail",
        (Wanted::Node(false), "running" | "delay" | "sleep") => "wait",
        (Wanted::Value(Some(Type::Bool)), "yes") => "true",
        (Wanted::Value(Some(Type::Bool)), "no") => "false",
        (Wanted::Value(_), "null" | "nil" | "nullptr") => "none",
        _ => return None,
    })
}
