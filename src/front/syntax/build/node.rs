use super::{Builder, Pair, Parsed, Parts, exactly};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::syntax::ast::{
    Block, Branch, Cleanup, Composite, Decorator, Expr, ExprKind, For, Node, NodeKind, On, Operator, Order,
    Rounds,
};
use crate::front::syntax::piece::Rule;

impl Builder {
    /// A block, or a single node that stands for one.
    pub(super) fn block(&self, pair: Pair) -> Parsed<Block> {
        let span = self.span(&pair);
        let nodes =
            if pair.as_rule() == Rule::block { self.nodes(Parts::of(pair))? } else { vec![self.node(pair)?] };
        Ok(Block { nodes, span })
    }

    pub(super) fn nodes(&self, parts: Parts) -> Parsed<Vec<Node>> {
        exactly(parts.map(|node| self.node(node)))
    }

    fn node(&self, pair: Pair) -> Parsed<Node> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let head = self.head_span(&pair, span);
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::leaf => self.leaf(parts)?,
            Rule::assignment => NodeKind::Assign {
                target: Box::new(self.name(parts.required())?),
                operator: match parts.required().as_str() {
                    "+=" => Some(Operator::Add),
                    "-=" => Some(Operator::Subtract),
                    _ => None,
                },
                value: self.expr(parts.required())?,
            },
            Rule::succeed => NodeKind::Succeed,
            Rule::fail => NodeKind::Fail,
            Rule::wait => match (parts.optional(Rule::until), self.optional_expr(&mut parts)?) {
                (_, None) => NodeKind::WaitForever,
                (Some(_), Some(condition)) => NodeKind::WaitUntil(condition),
                (None, Some(time)) => NodeKind::Wait(time, self.optional_expr(&mut parts)?.map(Box::new)),
            },
            Rule::composite => self.composite(parts)?,
            Rule::parallel => NodeKind::Parallel(
                self.optional_expr(&mut parts)?.map(Box::new),
                self.block(parts.required())?,
            ),
            Rule::race => NodeKind::Race(self.block(parts.required())?),
            Rule::utility => NodeKind::Utility {
                margin: self.after_word(&mut parts, Rule::margin)?.map(Box::new),
                arms: self.scored_arms(parts)?,
            },
            Rule::random => NodeKind::Random(self.scored_arms(parts)?),
            Rule::choice => self.choice(parts, span)?,
            Rule::match_node => NodeKind::Match {
                subject: Box::new(self.expr(parts.required())?),
                margin: self.after_word(&mut parts, Rule::margin)?.map(Box::new),
                arms: parts.map(|arm| self.match_arm(arm)).collect::<Parsed<_>>()?,
            },
            Rule::decorator => self.decorator(parts)?,
            Rule::do_node => {
                NodeKind::Finally(self.block(parts.required())?, Box::new(self.cleanup(parts.required())?))
            }
            Rule::rounds => self.rounds(parts)?,
            Rule::pipeline => NodeKind::Pipeline(self.block(parts.last().expect("a pipeline has a block"))?),
            Rule::restart => {
                NodeKind::RestartWhen(Box::new(self.expr(parts.required())?), self.block(parts.required())?)
            }
            Rule::on => self.on(parts)?,
            Rule::send => NodeKind::Send(Box::new(self.reference(parts.required(), parts.next())?)),
            Rule::for_each => NodeKind::For(Box::new(For {
                remembers: parts.optional(Rule::memory).is_some(),
                element: self.name(parts.required())?,
                list: self.expr(parts.required())?,
                body: self.block(parts.required())?,
            })),
            other => unreachable!("{other:?} is not a node"),
        };
        Ok(Node { kind, span, head })
    }

    fn head_span(&self, node: &Pair, whole: Span) -> Span {
        if !node.as_str().trim_ascii_end().ends_with('}') {
            return whole;
        }
        let before_block = node
            .clone()
            .into_inner()
            .take_while(|part| !matches!(part.as_rule(), Rule::block | Rule::open_brace));
        before_block.last().map_or(whole, |last| whole.to(self.span(&last)))
    }

    fn leaf(&self, mut parts: Parts) -> Parsed<NodeKind> {
        let mut expr = self.expr(parts.required())?;
        if let Some(block) = parts.next() {
            let span = self.span(&block);
            let ExprKind::Reference(call) = &mut expr.kind else {
                let finding = Finding::new(Code::Syntax, expr.span, "a block cannot follow a condition");
                return Err(finding.help("to guard the block, put `while` or `if` before the condition"));
            };
            call.block = Some(Box::new(Expr { kind: ExprKind::Block(Box::new(self.block(block)?)), span }));
        }
        Ok(NodeKind::Leaf(expr))
    }

    fn composite(&self, mut parts: Parts) -> Parsed<NodeKind> {
        let mut composite = Composite { selects: false, order: Order::Plain };
        loop {
            let part = parts.required();
            match part.as_rule() {
                Rule::priority => composite = Composite { selects: true, order: Order::Priority },
                Rule::reactive => composite.order = Order::Reactive,
                Rule::shuffled => composite.order = Order::Random,
                Rule::memory => composite.order = Order::Memory,
                Rule::block => return Ok(NodeKind::Composite(composite, self.block(part)?)),
                keyword => composite.selects = keyword == Rule::selector,
            }
        }
    }

    fn rounds(&self, mut parts: Parts) -> Parsed<NodeKind> {
        Ok(NodeKind::Rounds(Box::new(Rounds {
            is_eager: parts.optional(Rule::eager).is_some(),
            retries: parts.required().as_rule() == Rule::retry,
            count: self.optional_expr(&mut parts)?,
            body: self.block(parts.required())?,
            recovery: parts.next().map(|block| self.block(block)).transpose()?,
        })))
    }

    fn cleanup(&self, pair: Pair) -> Parsed<Cleanup> {
        let (span, mut parts) = (self.span(&pair), Parts::of(pair));
        Ok(Cleanup { limit: self.optional_expr(&mut parts)?, block: self.block(parts.required())?, span })
    }

    fn on(&self, mut parts: Parts) -> Parsed<NodeKind> {
        let event = self.name(parts.required())?;
        let names =
            parts.optional(Rule::binders).map(|names| exactly(Parts::of(names).map(|it| self.name(it))));
        Ok(NodeKind::On(Box::new(On {
            event,
            names: names.transpose()?,
            body: self.block(parts.required())?,
        })))
    }

    fn scored_arms(&self, arms: Parts) -> Parsed<Vec<(Expr, Block)>> {
        arms.map(Parts::of)
            .map(|mut arm| Ok((self.expr(arm.required())?, self.block(arm.required())?)))
            .collect()
    }

    fn match_arm(&self, pair: Pair) -> Parsed<(Vec<Expr>, Block)> {
        let mut parts = Parts::of(pair);
        let patterns = std::iter::from_fn(|| parts.optional(Rule::pattern));
        let patterns = patterns.map(|pattern| self.expr(pattern)).collect::<Parsed<_>>()?;
        Ok((patterns, self.block(parts.required())?))
    }

    fn choice(&self, mut parts: Parts, span: Span) -> Parsed<NodeKind> {
        let mut branches = Vec::with_capacity(1);
        while let Some(word) = parts.optional(Rule::while_word).or_else(|| parts.optional(Rule::if_word)) {
            let condition = self.expr(parts.required())?;
            if let Some(rest) = parts.optional(Rule::if_rest) {
                return self.if_expr(condition, rest, span).map(NodeKind::Leaf);
            }
            let follows = word.as_rule() == Rule::while_word;
            branches.push(Branch { follows, condition, body: self.block(parts.required())? });
        }
        Ok(NodeKind::Choice {
            branches,
            otherwise: parts.next().map(|block| self.block(block)).transpose()?.map(Box::new),
        })
    }

    fn decorator(&self, mut parts: Parts) -> Parsed<NodeKind> {
        let decorator = match parts.required().as_rule() {
            Rule::invert => Decorator::Invert,
            Rule::optional => Decorator::Optional,
            Rule::timeout => Decorator::Timeout,
            _ => Decorator::Cooldown,
        };
        Ok(NodeKind::Decorator(
            decorator,
            self.optional_expr(&mut parts)?.map(Box::new),
            self.block(parts.required())?,
        ))
    }
}
