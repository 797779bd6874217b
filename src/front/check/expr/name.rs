//! What a name means in an expression.

use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::check::scope::{Entry, Found, Namespace, Symbol};
use crate::front::check::unknown::{Wanted, texts};
use crate::front::check::{Checker, Frame, Progress, error};
use crate::front::ir::{Enum, Expr, ExprKind, HostType, Id, Local, Named, Place, Question, Table, Type};
use crate::front::syntax::ast::{self, DeclarationKind, Name, Reference};

/// How well an expression knows its type without being told.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Unknown,
    UniqueMember,
    /// A value whose name is a member's too.
    Shared,
    Sure,
}

/// Set in a test's stand-in, so that `Place(0)` is not `none`. A host's `u32` is stored the same way.
const PRESENT: u64 = 1 << 32;

impl Checker<'_> {
    pub(super) fn reference(&mut self, reference: &Reference, span: Span, expected: Option<Type>) -> Expr {
        let name = &reference.name;
        let is_bare = reference.arguments.is_none() && reference.block.is_none();
        let local = self.local_type(&name.text);
        let declared = self.scope.lookup(self.frame.file, Namespace::Declarations, &name.text);
        if is_bare && let Some(member) = self.as_member(name, local, declared, expected) {
            return member;
        }
        if let Some(place) = self.find_bound(&name.text) {
            return self.read_bound(place, reference, span);
        }
        if let Some(&local) = self.frame.local_indices.get(name.text.as_str()) {
            return self.read_local(local, reference, span);
        }
        match declared.map(|found| self.settle(found, name)) {
            Some(entry) if let Some(finding) = self.hidden_question(reference, entry) => self.fail(finding),
            Some(entry) => self.declared_value(entry, None, reference, span, expected),
            None if name.text == "count" && !is_bare => self.count(reference, span),
            None if let Some(question) =
                Question::named(&name.text).filter(|_| self.frame.askable.is_some() && !is_bare) =>
            {
                self.question(question, reference, span)
            }
            None => self
                .built_in(reference, span)
                .unwrap_or_else(|| self.unknown_call(reference, Wanted::Value(expected))),
        }
    }

    /// The enum member that a bare name means here, if it means one.
    fn as_member(
        &mut self,
        name: &Name,
        local: Option<Type>,
        declared: Option<Found>,
        expected: Option<Type>,
    ) -> Option<Expr> {
        if let Some(ty @ Type::Enum(id)) = expected
            && self.program.enums[id].indices.contains_key(name.text.as_str())
        {
            let denotes_such_a_value = match (local, declared) {
                (Some(local), _) => local == ty,
                (None, Some(found)) => self.enum_of_bare_value(found.entry) == Some(id),
                (None, None) => false,
            };
            return (!denotes_such_a_value).then(|| self.member_of(id, name));
        }
        let member =
            self.scope.lookup(self.frame.file, Namespace::Members, &name.text).filter(|_| local.is_none())?;
        if expected == Some(Type::Error) {
            return Some(error(name.span));
        }
        // Where no member can be right, the declaration gives the better answer or message.
        let could_be_member = expected.is_none_or(|ty| matches!(ty, Type::Enum(_)));
        let is_value = |found: Found| found.entry.symbol.is_value() || found.entry.symbol == Symbol::Broken;
        let declaration_wins = match declared {
            Some(found) => {
                !could_be_member
                    || is_value(found) && (found.distance <= member.distance || expected.is_some())
            }
            None => !could_be_member && matches!(name.text.as_str(), "now" | "pi"),
        };
        (!declaration_wins).then(|| self.member(member, name))
    }

    fn member(&mut self, found: Found, name: &Name) -> Expr {
        match self.settle(found, name).symbol {
            Symbol::Member(id, index) => self.literal(index as u64, Type::Enum(id), name.span),
            _ => error(name.span),
        }
    }

    /// The enum of what a declaration gives when it is named without arguments.
    fn enum_of_bare_value(&mut self, entry: Entry) -> Option<Id<Enum>> {
        let item = &self.items[entry.item];
        let is_operation =
            |value: &ast::Expr| matches!(value.kind, ast::ExprKind::Chain(..) | ast::ExprKind::Not(_));
        // `let fleeing = stance == fleeing` is no circle.
        let is_surely_not = item.progress == Progress::Underway
            || item.syntax.parameters.iter().any(|parameter| parameter.default.is_none())
            || matches!(&item.syntax.kind, DeclarationKind::Let(value) | DeclarationKind::Const(value) if is_operation(value));
        if is_surely_not
            || !entry.symbol.is_value()
            || matches!(entry.symbol, Symbol::Event(_))
            || !self.require(entry, entry.span)
        {
            return None;
        }
        let ty = match entry.symbol {
            Symbol::Input(id) => self.program.leaves[id].result?,
            Symbol::Constant(id) => self.constants[id].0.ty,
            Symbol::Let(id) => self.program.lets[id].value.ty,
            Symbol::Variable(id) => self.program.variables[id].ty,
            Symbol::Table(id) if self.program.tables[id].results.len() == 1 => self.program.tables[id].result,
            _ => return None,
        };
        if let Type::Enum(id) = ty { Some(id) } else { None }
    }

    pub(super) fn certainty(&mut self, syntax: &ast::Expr) -> Certainty {
        match (&syntax.kind, syntax.as_name()) {
            (ast::ExprKind::None, _) => Certainty::Unknown,
            (ast::ExprKind::Parens(inner), _) => self.certainty(inner),
            (ast::ExprKind::List(elements), _) => elements
                .iter()
                .map(|element| self.certainty(element))
                .fold(Certainty::Unknown, Certainty::max),
            (ast::ExprKind::If(branches, otherwise), _) => {
                let last = self.certainty(otherwise);
                branches.iter().map(|(_, value)| self.certainty(value)).fold(last, Certainty::max)
            }
            (_, Some(name)) => {
                let declared = self.scope.lookup(self.frame.file, Namespace::Declarations, &name.text);
                let is_value = self.local_type(&name.text).is_some()
                    || declared.map_or(name.text == "now", |found| found.entry.symbol.is_value());
                match (is_value, self.scope.lookup(self.frame.file, Namespace::Members, &name.text)) {
                    (true, None) => Certainty::Sure,
                    (true, Some(_)) => Certainty::Shared,
                    (false, Some(Found { rival: None, .. })) => Certainty::UniqueMember,
                    (false, _) => Certainty::Unknown,
                }
            }
            _ => Certainty::Sure,
        }
    }

    pub(super) fn none(&mut self, span: Span, expected: Option<Type>) -> Expr {
        if let Some(ty @ (Type::Host(_) | Type::Error)) = expected {
            return if ty == Type::Error { error(span) } else { self.literal(0, ty, span) };
        }
        let could_be_member = expected.is_none_or(|ty| matches!(ty, Type::Enum(_)));
        let name = Name { text: "none".into(), span };
        could_be_member.then(|| self.as_member(&name, None, None, expected)).flatten().unwrap_or_else(|| {
            let finding = match expected {
                Some(ty) => {
                    Finding::new(Code::Type, span, format!("{} cannot be `none`", self.program.a_type(ty)))
                        .help("only a host type can. An action's or input's parameter with `= none` takes the bare word too: \
                         to pass it only sometimes, choose between two calls")
                }
                None => Finding::new(Code::Type, span, "the type of this `none` is not known")
                    .help("write the type, as in `var spot: Place = none`"),
            };
            self.fail(finding)
        })
    }

    pub(super) fn qualified_member(&mut self, owner: &Name, member: &Name) -> Expr {
        let span = owner.span.to(member.span);
        let found = self.scope.lookup(self.frame.file, Namespace::Declarations, &owner.text);
        match found.map(|found| self.settle(found, owner).symbol) {
            Some(Symbol::Enum(id)) => Expr { span, ..self.member_of(id, member) },
            Some(Symbol::Broken) => error(span),
            Some(Symbol::Table(_)) => {
                self.pick(&Reference { name: owner.clone(), arguments: None, block: None }, member, span)
            }
            Some(Symbol::Scale(_)) => {
                let written = format!("{}.{}", owner.text, member.text);
                let finding = Finding::new(Code::Type, span, format!("`{written}` is a term, not a value"));
                self.fail(
                    finding.help(format!("for how well it fits a number, write `degree({written}, …)`")),
                )
            }
            Some(Symbol::Action(_))
                if self.frame.askable.is_some() && Question::named(&member.text).is_some() =>
            {
                let meant = format!("{}({})", member.text, owner.text);
                self.fail(Finding::new(Code::Type, span, "an action has no fields").did_you_mean(&meant))
            }
            None if self.local_type(&owner.text).is_none() => self.unknown(owner, Wanted::Type),
            _ => {
                let message = format!("`{}` is not an enum, so it has no `.{}`", owner.text, member.text);
                let help = format!(
                    "values have no fields; ask the host with an input, as in `{}_of({})`",
                    member.text, owner.text
                );
                self.fail(Finding::new(Code::Type, span, message).help(help))
            }
        }
    }

    pub(in crate::front::check) fn member_of(&mut self, id: Id<Enum>, member: &Name) -> Expr {
        let enumeration = &self.program.enums[id];
        match enumeration.indices.get(member.text.as_str()) {
            Some(&index) => {
                self.note_use(member, enumeration.members[index].span);
                self.literal(index as u64, Type::Enum(id), member.span)
            }
            None => {
                let finding = self.not_among(
                    member,
                    Code::UnknownName,
                    &enumeration.name.text,
                    "member",
                    texts(&enumeration.members),
                );
                self.fail(finding.also(enumeration.name.span, "declared here"))
            }
        }
    }

    fn read_bound(&mut self, place: usize, reference: &Reference, span: Span) -> Expr {
        self.frame.bound[place].is_read = true;
        let (ty, declared) = (self.bound_at(place).ty, self.bound_at(place).name.span);
        self.note_use(&reference.name, declared);
        self.arguments(reference, &[], Some(declared));
        self.node_of(ExprKind::Bound(self.frame.bound[place].index), Vec::new(), ty, span)
    }

    fn read_local(&mut self, index: usize, reference: &Reference, span: Span) -> Expr {
        self.frame.usage[index].read = true;
        let (ty, declared) = (self.frame.locals[index].ty, self.frame.locals[index].name.span);
        self.note_use(&reference.name, declared);
        if ty == Type::Tree {
            return self.fail(not_a_value(&reference.name, "a tree", declared, &self.frame));
        }
        self.arguments(reference, &[], Some(declared));
        self.node_of(ExprKind::Read(Place::Local(index)), Vec::new(), ty, span)
    }

    /// `picked` is the result of a table, if the call names one.
    pub(super) fn declared_value(
        &mut self,
        entry: Entry,
        picked: Option<Id<Table>>,
        reference: &Reference,
        span: Span,
        expected: Option<Type>,
    ) -> Expr {
        if let (Symbol::HostType(id), true) = (entry.symbol, self.frame.in_test) {
            return self.stand_in(id, reference, span);
        }
        if !entry.symbol.is_value() || !self.require(entry, reference.name.span) {
            self.check_arguments_loosely(reference);
            let is_reported = entry.symbol.is_value() || entry.symbol == Symbol::Broken;
            return if is_reported {
                error(span)
            } else {
                let finding = not_a_value(&reference.name, entry.symbol.noun(), entry.span, &self.frame);
                self.fail(match expected {
                    Some(Type::Enum(id)) => finding.help(format!(
                        "write {}; a `match` can then run a node for each",
                        crate::base::words::one_of(&self.program.enums[id].members)
                    )),
                    _ => finding,
                })
            };
        }
        let has_arguments =
            reference.block.is_some() || reference.arguments.iter().flatten().next().is_some();
        if has_arguments && let Symbol::Event(_) = entry.symbol {
            return self.refuse_event_arguments(reference, entry.span);
        }
        if let (Symbol::Table(id), None) = (entry.symbol, picked)
            && self.program.tables[id].results.len() > 1
        {
            return self.refuse_unpicked(id, reference, span);
        }
        let program = &self.program;
        let (kind, ty) = match entry.symbol {
            Symbol::Event(id) => (ExprKind::Waiting(id), Type::Bool),
            Symbol::Input(id) => (ExprKind::Input(id), program.leaves[id].result.unwrap_or_default()),
            Symbol::Let(id) => (ExprKind::Let(id), program.lets[id].value.ty),
            Symbol::Table(first) => {
                let id = picked.unwrap_or(first);
                (ExprKind::Table(id), program.tables[id].result)
            }
            Symbol::Variable(id) => (ExprKind::Read(Place::Global(id)), program.variables[id].ty),
            Symbol::Constant(id) => (self.constants[id].0.kind.clone(), self.constants[id].0.ty),
            _ => return error(span),
        };
        let parameters = match entry.symbol {
            Symbol::Input(id) => program.leaves[id].parameters.clone(),
            Symbol::Let(id) => program.lets[id].parameters[..].into(),
            Symbol::Table(id) => program.tables[id].parameters[..].into(),
            _ => std::sync::Arc::default(),
        };
        let operands =
            self.nested(|checker| checker.arguments(reference, &parameters, Some(entry.span))).exprs;
        let mut expr = self.node_of(kind, operands, ty, span);
        if let Symbol::Constant(id) = entry.symbol {
            expr.level += 1 + self.constants[id].0.level;
        }
        expr
    }

    /// `Place(1)`, which stands for a host value in a test.
    fn stand_in(&mut self, id: Id<HostType>, reference: &Reference, span: Span) -> Expr {
        let number = Local { name: Named { text: "number".into(), span }, ty: Type::Int, ..Local::default() };
        let number = self.nested(|checker| checker.arguments(reference, &[number], None)).exprs.remove(0);
        let number = self.evaluate(number, "a stand-in's number");
        match number.as_constant() {
            Some(number @ ..PRESENT) => self.literal(number | PRESENT, Type::Host(id), span),
            Some(_) => self.fail(Finding::new(
                Code::InvalidValue,
                number.span,
                "a stand-in's number must be from 0 to 4,294,967,295",
            )),
            None => error(span),
        }
    }
}

fn not_a_value(name: &Name, noun: &str, declared: Span, frame: &Frame) -> Finding {
    let text = &name.text;
    let help = match noun {
        "an action" if frame.in_proof && frame.askable.is_some() => {
            format!("ask about it: `running({text})`, or `started`, `succeeded`, `failed` or `halted`")
        }
        "a tree" if frame.in_proof && frame.askable.is_some() => {
            "ask about an action that it calls, as in `running(walk)`, or have it set a top-level `var`"
                .to_owned()
        }
        "an action" if frame.in_test && !frame.in_proof => {
            format!(
                "to check that it is called, write `expect started({text})`, or list it in a tick: `tick [{text}]`"
            )
        }
        "a tree" => "it runs as a node: in another tree, or after `run` in a test. \
                     For `and`, `or` and `not` of nodes, use `sequence`, `selector` and `invert`"
            .to_owned(),
        "an action" => format!(
            "it runs as a node, on a line of its own; for `and`, `or` and `not` of nodes, use `sequence`, `selector` and `invert`.\n\
             If it only looks at the world, declare it as `condition {text}`"
        ),
        "an enum" => format!("name one of its members, as in `{text}.…`"),
        "a scale" => "a scale is the type of a rule table's parameter; call the table".to_owned(),
        _ => format!(
            "only the host makes values of it, through inputs and `out` parameters; `{text}(1)` works in tests only"
        ),
    };
    Finding::new(Code::Type, name.span, format!("`{text}` is {noun}, not a value"))
        .also(declared, "declared here")
        .help(help)
}
