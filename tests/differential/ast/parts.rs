//! What is right inside a node or an expression, and what a node is called.

use super::*;

impl Expr {
    pub fn parts(&self) -> Vec<&Expr> {
        match self {
            Expr::Literal(_) | Expr::Name(_) => Vec::new(),
            Expr::Call(_, parts) | Expr::List(parts) => parts.iter().collect(),
            Expr::Widen(inner) | Expr::Not(inner) | Expr::Negate(inner) | Expr::Count(inner) => vec![inner],
            Expr::Binary(_, sides) | Expr::Index(_, sides) => sides.iter().collect(),
            Expr::If(parts) => parts.iter().collect(),
            Expr::Best(each, filter, score) => {
                [&each.list, score].into_iter().chain(filter.as_deref()).collect()
            }
        }
    }
}

impl Kind {
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Kind::Call(_, arguments) | Kind::Send(_, arguments) => arguments
                .iter()
                .filter_map(|it| if let Passed::Expr(expr) = &it.value { Some(expr) } else { None })
                .collect(),
            Kind::Condition(expr) | Kind::Assign(_, _, expr) | Kind::WaitUntil(expr) => vec![expr],
            Kind::Guard { condition, .. } => vec![condition],
            Kind::For { each, .. } => vec![&each.list],
            Kind::SlowFinally(_, limit, _) => vec![limit],
            Kind::Wait(first, second) | Kind::Match { subject: first, margin: second, .. } => {
                [first].into_iter().chain(second).collect()
            }
            Kind::Utility { margin, arms } => arms.iter().map(|(score, _)| score).chain(margin).collect(),
            Kind::Random(arms) => arms.iter().map(|(weight, _)| weight).collect(),
            Kind::Decorator(_, amount, _) | Kind::Rounds { count: amount, .. } => amount.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// A plain cleanup is none of them, since few nodes are allowed there.
    pub fn blocks(&mut self) -> Vec<&mut Body> {
        match self {
            Kind::Call(_, arguments) => arguments
                .iter_mut()
                .filter_map(|it| if let Passed::Block(body) = &mut it.value { Some(body) } else { None })
                .collect(),
            Kind::Composite(_, body)
            | Kind::Parallel(_, body)
            | Kind::Race(body)
            | Kind::Decorator(_, _, body)
            | Kind::On(_, _, body)
            | Kind::For { body, .. }
            | Kind::Finally(body, _) => vec![body],
            Kind::Utility { arms, .. } | Kind::Random(arms) => {
                arms.iter_mut().map(|(_, body)| body).collect()
            }
            Kind::Match { arms, .. } => arms.iter_mut().map(|(_, body)| body).collect(),
            Kind::Guard { body, otherwise: other, .. } | Kind::Rounds { body, recovery: other, .. } => {
                [body].into_iter().chain(other).collect()
            }
            Kind::SlowFinally(body, _, cleanup) => vec![body, cleanup],
            _ => Vec::new(),
        }
    }

    /// The names that it gives to its body.
    pub fn bound(&self) -> Vec<(&str, Type)> {
        match self {
            Kind::On(_, names, _) => names.iter().map(|(name, ty)| (&**name, *ty)).collect(),
            Kind::For { each, .. } => vec![(&each.name, each.ty)],
            _ => Vec::new(),
        }
    }

    pub fn form(&self) -> &'static str {
        match self {
            Kind::Rounds { recovery: Some(_), .. } => "recover",
            Kind::SlowFinally(..) => "slow do",
            _ => self.words(),
        }
    }

    /// The words that begin it, or nothing for a call, a condition and an assignment.
    pub fn words(&self) -> &'static str {
        match self {
            Kind::Call(..) | Kind::Condition(_) | Kind::Assign(..) => "",
            Kind::Succeed => "succeed",
            Kind::Fail => "fail",
            Kind::WaitForEver | Kind::Wait(..) => "wait",
            Kind::WaitUntil(_) => "wait until",
            Kind::Composite(composite, _) => match composite {
                Composite::Sequence => "sequence",
                Composite::Selector => "selector",
                Composite::ReactiveSequence => "reactive sequence",
                Composite::ReactiveSelector => "reactive selector",
                Composite::Priority => "priority",
                Composite::RandomSequence => "random sequence",
                Composite::RandomSelector => "random selector",
                Composite::MemorySequence => "memory sequence",
                Composite::Pipeline => "pipeline sequence",
            },
            Kind::Parallel(..) => "parallel",
            Kind::Race(_) => "race",
            Kind::Utility { .. } => "utility",
            Kind::Random(_) => "random",
            Kind::Guard { follows: true, .. } => "while",
            Kind::Guard { follows: false, .. } => "if",
            Kind::Match { .. } => "match",
            Kind::Decorator(decorator, ..) => match decorator {
                Decorator::Invert => "invert",
                Decorator::Optional => "optional",
                Decorator::Timeout => "timeout",
                Decorator::Cooldown => "cooldown",
                Decorator::RestartWhen => "restart when",
                Decorator::Every => "every",
                Decorator::Once => "once",
            },
            Kind::Finally(..) | Kind::SlowFinally(..) => "do",
            Kind::Rounds { retries: false, is_eager: false, .. } => "repeat",
            Kind::Rounds { retries: true, is_eager: false, .. } => "retry",
            Kind::Rounds { retries: false, is_eager: true, .. } => "eager repeat",
            Kind::Rounds { retries: true, is_eager: true, .. } => "eager retry",
            Kind::On(..) => "on",
            Kind::Send(..) => "send",
            Kind::For { remembers: false, .. } => "for",
            Kind::For { remembers: true, .. } => "memory for",
        }
    }
}
