//! What an editor asks of a program: what is declared, and what each name means.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::declare::whole_of;
use super::{Checker, Item, Symbol};
use crate::base::source::{FileId, Sources, Span};
use crate::front::ir::{Local, Role, Type};
use crate::front::syntax::ast::{DeclarationKind, Name};

#[derive(Default)]
pub struct Index {
    pub sources: Arc<Sources>,
    /// By the span of the name.
    pub declarations: BTreeMap<Span, Declared>,
    /// Each name, in a use or a declaration, and the name in its first declaration.
    pub meanings: BTreeMap<Span, Span>,
    /// From the name of what an override replaces, to that override's.
    pub replaced: HashMap<Span, Span>,
    /// Each path or module that the first file imports, and where it leads.
    pub imports: Vec<(Span, FileId)>,
}

pub struct Declared {
    pub name: Name,
    pub whole: Span,
    pub kind: Kind,
    /// As `.bt` writes it, without a body.
    pub signature: String,
    /// The name of its type, if it is a value.
    pub ty: String,
    /// Its parameters, locals, members or terms.
    pub children: Vec<Span>,
    pub is_top_level: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Type,
    Enum,
    Scale,
    /// Of an enum, or a scale's term, or a table's result.
    Member,
    Action,
    Input,
    Event,
    Tree,
    Table,
    Constant,
    Let,
    Variable,
    Parameter {
        is_required: bool,
    },
    /// Or a `prove` block.
    Test,
}

impl Checker<'_> {
    pub(super) fn index(&self) -> Index {
        let (sources, imports) = (self.program.sources.clone(), self.files[0].imports.clone());
        let mut index =
            Index { sources, imports, replaced: self.program.replaced.clone(), ..Index::default() };
        let (overrides, others): (Vec<_>, Vec<_>) =
            self.items.iter().partition(|item| item.syntax.is_override);
        for item in others.into_iter().chain(overrides) {
            let Some((mut declared, children)) = self.describe(item) else { continue };
            // A host's leaf or type may be declared in several files, and is one thing. So is what has overrides.
            let first = self.items[item.first].syntax.name.span;
            let twins =
                index.declarations.get(&first).map(|first| first.children.clone()).unwrap_or_default();
            for (position, child) in children.into_iter().enumerate() {
                let twin =
                    twins.get(position).filter(|twin| index.declarations[*twin].name.text == child.name.text);
                index.meanings.insert(child.name.span, twin.copied().unwrap_or(child.name.span));
                declared.children.push(child.name.span);
                index.declarations.insert(child.name.span, child);
            }
            index.meanings.insert(declared.name.span, first);
            index.declarations.insert(declared.name.span, declared);
        }
        for local in &self.program.bound {
            let (name, ty) = (Name::new(&local.name.text, local.name.span), self.program.type_name(local.ty));
            if name.text != "_" && !self.text(name.span).is_empty() {
                index.meanings.insert(name.span, name.span);
                index
                    .declarations
                    .insert(name.span, part(&name, Kind::Variable, format!("{}: {ty}", name.text), &ty));
            }
        }
        let syntax = &self.files[0].syntax;
        let tests = syntax.tests.iter().map(|test| (&test.name, test.steps.last().map(|it| it.span)));
        let proofs = syntax.proofs.iter().map(|proof| (&proof.name, proof.lines.last().map(|it| it.span)));
        for (name, last) in tests.chain(proofs) {
            let whole = name.span.to(last.unwrap_or(name.span));
            let declared =
                Declared { whole, is_top_level: true, ..part(name, Kind::Test, String::new(), "") };
            index.declarations.insert(name.span, declared);
        }
        // A definition may have been tried more than once, and its last try counts.
        for (used, declared) in self.uses.iter().flatten() {
            if let Some(&first) = index.meanings.get(declared) {
                index.meanings.insert(*used, first);
            }
        }
        index
    }

    /// A declaration, and those inside it.
    fn describe(&self, item: &Item<'_>) -> Option<(Declared, Vec<Declared>)> {
        let (program, syntax) = (&self.program, item.syntax);
        let (kind, keyword, ty, locals): (_, _, _, &[Local]) = match item.symbol {
            Symbol::HostType(_) => (Kind::Type, "type", None, &[]),
            Symbol::Enum(_) => (Kind::Enum, "enum", None, &[]),
            Symbol::Scale(_) => (Kind::Scale, "scale", None, &[]),
            Symbol::Action(_) => (Kind::Action, "action", None, &[]),
            Symbol::Input(id) => (Kind::Input, "input", program.leaves[id].result, &[]),
            Symbol::Event(_) => (Kind::Event, "event", None, &[]),
            Symbol::Constant(id) => (Kind::Constant, "const", Some(self.constants[id].0.ty), &[]),
            Symbol::Let(id) => (Kind::Let, "let", Some(program.lets[id].value.ty), &[]),
            Symbol::Variable(id) => (Kind::Variable, "var", Some(program.variables[id].ty), &[]),
            Symbol::Tree(id) => (Kind::Tree, "tree", None, &program.trees[id].locals),
            Symbol::Table(id) => (Kind::Table, "rules", Some(program.tables[id].result), &[]),
            Symbol::Member(..) | Symbol::Broken => return None,
        };
        let mut children = Vec::new();
        for parameter in &syntax.parameters {
            let whole = whole_of(parameter);
            let (text, ty) = (self.text(whole), self.text(parameter.annotation.span));
            let is_required = parameter.default.is_none() && ty != "tree";
            let child = part(&parameter.name, Kind::Parameter { is_required }, text.to_owned(), ty);
            children.push(Declared { whole, ..child });
        }
        for local in locals.iter().filter(|local| local.role == Role::Variable) {
            let (name, ty) = (Name::new(&local.name.text, local.name.span), program.type_name(local.ty));
            let keyword = if local.is_kept { "keep var" } else { "var" };
            children.push(part(&name, Kind::Variable, format!("{keyword} {}: {ty}", name.text), &ty));
        }
        let name = &syntax.name.text;
        let list = self.parameter_list(syntax);
        let type_name = &*ty.map(|ty| program.type_name(ty)).unwrap_or_default();
        let mut signature = match syntax.kind {
            DeclarationKind::Setting { .. } => format!("setting {name}"),
            _ if syntax.is_override => format!("override {keyword} {name}{list}"),
            _ => format!("{keyword} {name}{list}"),
        };
        match (&syntax.kind, item.symbol) {
            (DeclarationKind::Condition, _) => signature = format!("condition {name}{list}"),
            (DeclarationKind::Rules(table), _) => {
                let mut named = Vec::new();
                for (result, annotation) in &table.results {
                    let ty = self.text(annotation.span);
                    match result {
                        Some(result) => {
                            named.push(format!("{}: {ty}", result.text));
                            children.push(part(result, Kind::Member, named[named.len() - 1].clone(), ty));
                        }
                        None => signature += &format!(" -> {ty}"),
                    }
                }
                if !named.is_empty() {
                    signature += &format!(" -> ({})", named.join(", "));
                }
            }
            (DeclarationKind::Enum(members), _) => {
                let member = |it: &Name| part(it, Kind::Member, format!("{name}.{}", it.text), name);
                children.extend(members.iter().map(member));
                signature = self.text(syntax.span).to_owned();
            }
            (DeclarationKind::Scale(scale), _) => {
                let term =
                    |it: &Name| part(it, Kind::Member, format!("{} // a term of {name}", it.text), name);
                children.extend(scale.terms.iter().map(|(it, _)| term(it)));
                signature = self.text(syntax.span).to_owned();
            }
            (_, Symbol::Event(id)) => signature = program.show_event(&program.events[id]),
            (_, Symbol::Constant(id)) => {
                let value = &self.constants[id].0;
                let shown = value.as_constant().map_or("?".into(), |word| program.show_value(word, value.ty));
                signature += &format!(": {type_name} = {shown}");
                if let DeclarationKind::Setting { range: Some(ends), .. } = &syntax.kind {
                    signature += &format!(" in {}", self.text(ends[0].span.to(ends[1].span)));
                }
            }
            _ if ty.is_some_and(|ty| ty != Type::Error) => signature += &format!(": {type_name}"),
            _ => {}
        }
        let declared = part(&syntax.name, kind, signature, type_name);
        Some((Declared { whole: syntax.span, is_top_level: true, ..declared }, children))
    }
}

fn part(name: &Name, kind: Kind, signature: String, ty: &str) -> Declared {
    let (name, whole, ty) = (name.clone(), name.span, ty.to_owned());
    Declared { name, whole, kind, signature, ty, children: Vec::new(), is_top_level: false }
}

impl Index {
    /// The name that touches this offset of the first file, and what it means.
    pub fn at(&self, offset: usize) -> Option<(Span, &Declared)> {
        let after = Span::new(0, offset + 1..offset + 1);
        let (name, meaning) = self.meanings.range(..after).next_back()?;
        (offset <= name.end as usize).then(|| (*name, &self.declarations[meaning]))
    }

    /// Where the name at this offset leads: from a use to the override in force, and from that to the original.
    pub fn definition(&self, offset: usize) -> Option<Span> {
        let (name, declared) = self.at(offset)?;
        let in_force =
            self.replaced.get(&declared.name.span).filter(|_| !self.declarations.contains_key(&name));
        Some(in_force.copied().unwrap_or(declared.name.span))
    }

    pub fn top_level(&self) -> impl Iterator<Item = &Declared> {
        self.declarations.values().filter(|declared| declared.is_top_level)
    }

    pub fn children<'a>(&'a self, parent: &'a Declared) -> impl Iterator<Item = &'a Declared> {
        parent.children.iter().map(|child| &self.declarations[child])
    }

    /// The `///` lines above a declaration that starts its line.
    pub fn docs(&self, declared: &Declared) -> String {
        let (source, start) = (self.sources.file(declared.whole.file), declared.whole.start as usize);
        let line = source.line_of(start);
        let before = source.text[source.line_range(line).start..start].trim_end();
        if !before.split_whitespace().all(|word| matches!(word, "keep" | "var")) {
            return String::new();
        }
        let above = (0..line).rev().map(|line| source.text[source.line_range(line)].trim());
        let comments =
            above.take_while(|line| line.starts_with("//")).filter(|line| !line.starts_with("////"));
        let mut lines: Vec<&str> =
            comments.filter_map(|line| Some(line.strip_prefix("///")?.trim())).collect();
        lines.reverse();
        lines.join("\n")
    }
}
