use super::{Builder, Item, Pair, Parsed, Parts};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::syntax::ast::{
    Annotation, Block, Declaration, DeclarationKind, Import, Local, Mode, Name, Parameter, Scale, Set,
    TreeBody,
};
use crate::front::syntax::piece::Rule;
use crate::front::syntax::vocabulary::NODE_WORDS;

impl Builder {
    pub fn item(&self, pair: Pair) -> Parsed<Item> {
        match pair.as_rule() {
            Rule::import => self.import(Parts::of(pair).required()).map(Item::Import),
            Rule::set => self.set(pair).map(Item::Set),
            Rule::proof => self.proof(pair).map(Item::Proof),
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

    fn set(&self, pair: Pair) -> Parsed<Set> {
        let (span, mut parts) = (self.span(&pair), Parts::of(pair));
        Ok(Set { name: self.name(parts.required())?, value: self.expr(parts.required())?, span })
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
            Rule::setting => DeclarationKind::Setting {
                value: self.expr(parts.required())?,
                range: match self.optional_expr(&mut parts)? {
                    Some(low) => Some(Box::new([low, self.expr(parts.required())?])),
                    None => None,
                },
            },
            Rule::queue => DeclarationKind::Event {
                capacity: self.after_word(&mut parts, Rule::capacity)?,
                lifetime: self.after_word(&mut parts, Rule::lifetime)?,
            },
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
        Ok(Declaration {
            name,
            span,
            parameters,
            annotation: self.annotation(parts)?,
            kind,
            is_override: false,
        })
    }

    fn annotation(&self, parts: &mut Parts) -> Parsed<Option<Annotation>> {
        if let Some(annotation) = parts.optional(Rule::annotation) {
            return self.written_type(Parts::of(annotation)).map(Some);
        }
        let Some(result) = parts.optional(Rule::type_name) else { return Ok(None) };
        Ok(Some(Annotation { span: self.span(&result), name: self.name(result)?, is_list: false }))
    }

    pub(super) fn written_type(&self, mut parts: Parts) -> Parsed<Annotation> {
        let list = parts.optional(Rule::list_word).map(|word| self.span(&word));
        if let Some(second) = parts.optional(Rule::list_word) {
            let finding = Finding::new(Code::Type, self.span(&second), "a list cannot hold lists");
            return Err(finding
                .help("give the input a parameter instead, as in `input route(floor: int): list Place`"));
        }
        let name = self.name(parts.required())?;
        Ok(Annotation { span: list.unwrap_or(name.span).to(name.span), is_list: list.is_some(), name })
    }

    fn parameter(&self, pair: Pair) -> Parsed<Parameter> {
        let mut parts = Parts::of(pair);
        let mode = parts.optional(Rule::mode);
        Ok(Parameter {
            mode: mode
                .map(|mode| (if mode.as_str() == "live" { Mode::Live } else { Mode::Out }, self.span(&mode))),
            name: self.name(parts.required())?,
            annotation: self.written_type(Parts::of(parts.required()))?,
            default: parts.next().map(|default| self.primary(default)).transpose()?,
        })
    }

    fn tree_body(&self, mut parts: Parts, span: Span) -> Parsed<TreeBody> {
        let mut locals = Vec::new();
        while let Some(variable) =
            parts.optional(Rule::variable).or_else(|| parts.optional(Rule::kept_variable))
        {
            let is_kept = variable.as_rule() == Rule::kept_variable;
            let mut parts = Parts::of(if is_kept { Parts::of(variable).required() } else { variable });
            let name = self.name(parts.required())?;
            locals.push(Local {
                name,
                annotation: self.annotation(&mut parts)?,
                value: self.expr(parts.required())?,
                is_kept,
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
