//! The declaration that would give an unknown name a meaning.

use super::Wanted;
use crate::base::diagnostic::Finding;
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::ir::Type;
use crate::front::syntax::ast::{DeclarationKind, Reference};
use crate::front::syntax::vocabulary::NODE_WORDS;

impl Checker<'_> {
    pub(super) fn declaration_for(&self, name: &str, parameters: &str, wanted: Wanted) -> String {
        match wanted {
            Wanted::Type => format!("type {name}"),
            Wanted::Node(_) | Wanted::Action => format!("action {name}{parameters}"),
            Wanted::Event => format!("event {name}{parameters}"),
            Wanted::Variable => format!("var {name} = 0"),
            Wanted::Value(Some(Type::Bool)) => format!("condition {name}{parameters}"),
            Wanted::Value(Some(Type::Error) | None) => format!("input {name}{parameters}: float"),
            Wanted::Value(Some(ty)) => format!("input {name}{parameters}: {}", self.program.type_name(ty)),
        }
    }

    /// Adds the quick fix, if a leaf could stand in this place.
    pub(super) fn offer_leaf(
        &self,
        finding: Finding,
        name: &str,
        parameters: Option<&str>,
        wanted: Wanted,
    ) -> Finding {
        let fits = match wanted {
            Wanted::Type | Wanted::Event | Wanted::Variable | Wanted::Node(true) => false,
            Wanted::Value(Some(Type::String | Type::Enum(_))) => false,
            _ => !NODE_WORDS.contains(&name),
        };
        let Some(parameters) = parameters.filter(|_| fits && self.may_suggest()) else { return finding };
        let leaf = self.declaration_for(name, parameters, wanted);
        finding.fix(format!("Declare `{leaf}`"), self.place_for_a_leaf(), format!("\n{leaf}"))
    }

    /// `(place: Place, argument2: int)`
    pub(super) fn parameters_for(&self, call: &Reference, types: &[Type]) -> Option<String> {
        if call.block.is_some()
            || types.iter().any(|&ty| ty == Type::Error || ty.is_list())
            || types.len() > crate::base::limits::PARAMETERS
        {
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
}
