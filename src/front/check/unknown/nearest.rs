//! The name that was probably meant.

use super::Wanted;
use crate::base::words::nearest;
use crate::front::check::Checker;
use crate::front::check::expr::BUILT_IN_VALUES;
use crate::front::check::scope::{Namespace, Symbol};
use crate::front::check::signature::BUILT_IN_TYPES;
use crate::front::ir::Type;
use crate::front::syntax::vocabulary::NODE_WORDS;

/// Pairs of letters compared in search of the nearest names. Few diagnostics are shown, so later ones go without.
const SUGGESTION_WORK: usize = 200_000_000;

impl Checker<'_> {
    pub(in crate::front::check) fn may_suggest(&self) -> bool {
        self.suggestion_work.get() <= SUGGESTION_WORK
    }

    pub(super) fn nearest_name(&mut self, text: &str, wanted: Wanted) -> Option<String> {
        if !self.may_suggest() || !self.missing.is_empty() {
            return None;
        }
        self.suggestion_work.update(|work| work + 50 * self.scope.name_count());
        let fits = |symbol: Symbol| match wanted {
            Wanted::Type => symbol.is_type(),
            Wanted::Node(_) => symbol.is_value() || matches!(symbol, Symbol::Action(_) | Symbol::Tree(_)),
            Wanted::Action => matches!(symbol, Symbol::Action(_)),
            Wanted::Event => matches!(symbol, Symbol::Event(_)),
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
            Wanted::Node(true) => names.extend(NODE_WORDS),
            Wanted::Node(false) => names.extend(["wait", "succeed", "fail"]),
            Wanted::Value(_) => {
                names.extend(self.scope.visible(self.frame.file, Namespace::Members).map(|(name, _)| name));
                names.extend(
                    BUILT_IN_VALUES.map(|(name, _)| name).into_iter().chain(["true", "false", "none"]),
                );
            }
            Wanted::Action | Wanted::Event | Wanted::Variable => {}
        }
        if wanted != Wanted::Type {
            names.extend(self.frame.locals.iter().map(|local| local.name.text.as_str()));
            let bound = self.frame.bound.iter().map(|it| self.program.bound[it.index].name.text.as_str());
            names.extend(bound.filter(|&name| name != "_"));
        }
        let compared = names.iter().filter(|name| self.may_compare(text, name)).count();
        (compared == names.len()).then(|| nearest(text, names))?.map(str::to_owned)
    }

    pub(super) fn may_compare(&self, a: &str, b: &str) -> bool {
        self.suggestion_work.update(|work| work + 50 + a.len() * b.len());
        self.may_suggest()
    }
}

/// Our word for what other languages and behavior tree libraries call something.
pub fn foreign_word(text: &str, wanted: Wanted) -> Option<&'static str> {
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
        (Wanted::Value(_), "log") => "ln",
        (Wanted::Value(_), "null" | "nil" | "nullptr") => "none",
        _ => return None,
    })
}
