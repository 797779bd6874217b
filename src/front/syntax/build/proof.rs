use super::{Builder, Pair, Parsed, Parts};
use crate::front::syntax::ast::{Line, LineKind, Name, Proof};
use crate::front::syntax::piece::Rule;

impl Builder {
    pub(super) fn proof(&self, pair: Pair) -> Parsed<Proof> {
        let mut parts = Parts::of(pair);
        let title = parts.required();
        let name = Name { text: self.string(&title).into(), span: self.span(&title) };
        Ok(Proof { name, lines: parts.map(|line| self.line(line)).collect::<Parsed<_>>()? })
    }

    fn line(&self, pair: Pair) -> Parsed<Line> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::run => LineKind::Run(self.block(parts.required())?),
            Rule::time_step => LineKind::Tick(self.expr(parts.required())?),
            Rule::assume => LineKind::Assume(self.expr(parts.required())?),
            Rule::always => LineKind::Always(self.expr(parts.required())?),
            Rule::possibly => LineKind::Possibly(self.expr(parts.required())?),
            _ => LineKind::Whenever {
                trigger: self.expr(parts.required())?,
                response: self.expr(parts.required())?,
                within: self.expr(parts.required())?,
            },
        };
        Ok(Line { kind, span })
    }
}
