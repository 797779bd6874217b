use super::{Builder, Item, Pair, Parsed, Parts};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::syntax::ast::{
    Block, Declaration, DeclarationKind, Import, Local, Mode, Name, Parameter, Scale, TreeBody,
};
use crate::front::syntax::piece::Rule;
use crate::front::syntax::vocabulary::NODE_WORDS;

impl Builder {
    pub fn item(&self, pair: Pair) -> Parsed<Item> {
        match pair.as_rule() {
            Rule::import => self.import(Parts::of(pair).required()).map(Item::Import),
            Rule::test => self.test(pair).map(Item::Test),
            _ => self.declaration(pair).map(|declaration| Item::Declaration(Box::new(declaration))),
        }
    }

    fn import(&self, target: Pair) -> Parsed<Import> {
        Ok(match target.as_rule() {
            Rule::name => Import { target: self.name(target)?, is_module: true },
            _ => Import {
                target: Name { text: self.string(&target).into(), span: self.span(&target) },
                is_module: false,
            },
        })
    }

    fn declaration(&self, pair: Pair) -> Parsed<Declaration> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = Parts::of(pair);
        let mut declaration = match rule {
            Rule::tree => self.head(&mut Parts::of(parts.required()), span, DeclarationKind::Tree(None))?,
            Rule::action => self.head(&mut parts, span, DeclarationKind::Action)?,
            Rule::condition => self.head(&mut parts, span, DeclarationKind::Condition)?,
            _ => self.head(&mut parts, span, DeclarationKind::Input)?,
        };
        declaration.kind = match rule {
            Rule::host_type => DeclarationKind::HostType,
            Rule::enumeration => {
                DeclarationKind::Enum(parts.map(|member| self.name(member)).collect::<Parsed<_>>()?)
            }
            Rule::constant => DeclarationKind::Const(self.expr(parts.required())?),
            Rule::named_expr => DeclarationKind::Let(self.expr(parts.required())?),
            Rule::variable => DeclarationKind::Var(self.expr(parts.required())?),
            Rule::tree => DeclarationKind::Tree(Some(self.tree_body(parts, span)?)),
            Rule::scale => DeclarationKind::Scale(self.scale(parts)?),
            _ => declaration.kind,
        };
        Ok(declaration)
    }

    /// The name, parameters and type that any declaration starts with.
    pub fn head(&self, parts: &mut Parts, span: Span, kind: DeclarationKind) -> Parsed<Declaration> {
        let name = self.name(parts.required())?;
        let is_node =
            matches!(kind, DeclarationKind::Tree(_) | DeclarationKind::Action | DeclarationKind::Condition);
        if is_node && NODE_WORDS.contains(&name.text.as_str()) {
            let message = format!(
                "`{}` begins a built-in node, so it cannot name a tree, action or condition",
                name.text
            );
            return Err(Finding::new(Code::Syntax, name.span, message).help("choose another name"));
        }
        let parameters = parts.optional(Rule::parameters).into_iter().flat_map(Parts::of);
        let parameters = parameters.map(|parameter| self.parameter(parameter)).collect::<Parsed<_>>()?;
        Ok(Declaration { name, span, parameters, annotation: self.annotation(parts)?, kind })
    }

    fn annotation(&self, parts: &mut Parts) -> Parsed<Option<Name>> {
        let annotation = parts.optional(Rule::annotation).map(|pair| Parts::of(pair).required());
        annotation.or_else(|| parts.optional(Rule::type_name)).map(|name| self.name(name)).transpose()
    }

    fn parameter(&self, pair: Pair) -> Parsed<Parameter> {
        let mut parts = Parts::of(pair);
        let mode = parts.optional(Rule::mode);
        Ok(Parameter {
            mode: mode
                .map(|mode| (if mode.as_str() == "live" { Mode::Live } else { Mode::Out }, self.span(&mode))),
            name: self.name(parts.required())?,
            annotation: self.name(Parts::of(parts.required()).required())?,
            default: self.optional_expr(&mut parts)?,
        })
    }

    fn tree_body(&self, mut parts: Parts, span: Span) -> Parsed<TreeBody> {
        let mut locals = Vec::new();
        while let Some(variable) = parts.optional(Rule::variable) {
            let mut parts = Parts::of(variable);
            let name = self.name(parts.required())?;
            locals.push(Local {
                name,
                annotation: self.annotation(&mut parts)?,
                value: self.expr(parts.required())?,
            });
        }
        Ok(TreeBody { locals, body: Block { nodes: self.nodes(parts)?, span } })
    }

    fn scale(&self, mut parts: Parts) -> Parsed<Scale> {
        let (low, high) = (self.expr(parts.required())?, self.expr(parts.required())?);
        let term = |pair| {
            let mut parts = Parts::of(pair);
            let name = self.name(parts.required())?;
            Ok((name, parts.next().map(|shape| self.reference(shape, parts.next())).transpose()?))
        };
        Ok(Scale { low, high, terms: parts.map(term).collect::<Parsed<_>>()? })
    }
}
