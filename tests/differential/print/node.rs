//! Nodes, one a line.

use std::fmt::Display;

use super::Printed;
use super::expr::{Head, after, list};
use crate::ast::*;

impl Printed {
    fn block(&mut self, depth: usize, head: impl Display, body: &[Node]) {
        self.push(format!("{head} {{"));
        self.rest_of_block(depth, body);
    }

    pub(super) fn rest_of_block(&mut self, depth: usize, body: &[Node]) {
        for node in body {
            if node.id.is_multiple_of(3) {
                self.labelled.insert(node.id);
                self.line(depth + 1, format!("/// {}", node.id));
            }
            self.line(depth + 1, "");
            self.node(depth + 1, node);
        }
        self.line(depth, "}");
    }

    fn arms<'a>(&mut self, depth: usize, head: String, arms: impl Iterator<Item = (String, &'a Body)>) {
        self.push(head + " {");
        for (left, body) in arms {
            self.line(depth + 1, left + " =>");
            if let [only] = &body[..] {
                self.push(" ");
                self.node(depth + 1, only);
            } else {
                self.block(depth + 1, "", body);
            }
        }
        self.line(depth, "}");
    }

    fn node(&mut self, depth: usize, node: &Node) {
        self.nodes.push((self.lines.len(), node.id));
        fn scored((score, body): &(Expr, Body)) -> (String, &Body) {
            (Head(score).to_string(), body)
        }
        let words = node.kind.words();
        match &node.kind {
            Kind::Call(name, arguments) => self.call(depth, name, arguments),
            Kind::Condition(condition) => self.push(Head(condition)),
            Kind::Assign(name, operator, value) => {
                self.push(format!("{name} {}= {value}", after("", operator)));
            }
            Kind::Succeed | Kind::Fail | Kind::WaitForEver => self.push(words),
            Kind::Wait(time, longest) => self.push(format!("wait {}{}", Head(time), clause(" .. ", longest))),
            Kind::WaitUntil(condition) => self.push(format!("wait until {condition}")),
            Kind::Composite(_, children) | Kind::Race(children) => self.block(depth, words, children),
            Kind::Parallel(count, children) => {
                self.block(depth, format!("parallel{}", after(" ", count)), children);
            }
            Kind::Utility { margin, arms } => {
                self.arms(depth, format!("utility{}", clause(" margin ", margin)), arms.iter().map(scored));
            }
            Kind::Random(arms) => self.arms(depth, "random".into(), arms.iter().map(scored)),
            Kind::Guard { condition, body, otherwise, .. } => {
                self.block(depth, format!("{words} {}", Head(condition)), body);
                match otherwise.as_deref() {
                    Some([link @ Node { kind: Kind::Guard { .. }, .. }]) => {
                        self.push(" else ");
                        self.node(depth, link);
                    }
                    Some(otherwise) => self.block(depth, " else", otherwise),
                    None => {}
                }
            }
            Kind::Match { subject, margin, arms } => {
                let arms = arms.iter().map(|(patterns, body)| {
                    (if patterns.is_empty() { "_".into() } else { list(patterns, " or ") }, body)
                });
                self.arms(depth, format!("match {}{}", Head(subject), clause(" margin ", margin)), arms);
            }
            Kind::Decorator(Decorator::Every, Some(period), body) => {
                self.block(depth, format!("every({period})"), body);
            }
            Kind::Decorator(_, amount, body) => {
                self.block(depth, format!("{words}{}", after(" ", amount)), body)
            }
            Kind::Rounds { count, body, recovery, .. } => {
                self.block(depth, format!("{words}{}", after(" ", count)), body);
                recovery.iter().for_each(|recovery| self.block(depth, " recover", recovery));
            }
            Kind::On(event, names, body) if names.is_empty() => {
                self.block(depth, format!("on {event}"), body)
            }
            Kind::On(event, names, body) => {
                self.block(depth, format!("on {event}({})", list(names.iter().map(|it| &it.0), ", ")), body);
            }
            Kind::Send(event, arguments) => self.call(depth, &format!("send {event}"), arguments),
            Kind::For { each, body, .. } => self.block(depth, format!("{words} {each}"), body),
            Kind::Finally(body, cleanup) => self.finally(depth, node.id, body, " finally", cleanup),
            Kind::SlowFinally(body, limit, cleanup) => {
                self.finally(depth, node.id, body, &format!(" finally within {limit}"), cleanup)
            }
        }
    }

    fn finally(&mut self, depth: usize, id: usize, body: &[Node], words: &str, cleanup: &[Node]) {
        let seat = match id % 4 {
            _ if !self.has_claims => {
                self.block(depth, "do", body);
                return self.block(depth, words, cleanup);
            }
            0 => id.to_string(),
            1 => format!("edition + {id}"),
            2 => format!("doubled({id})"),
            // A seat that depends on an input is kept in a parameter.
            _ => {
                self.block(depth, format!("holding({id} + tally % 3) {{ do"), body);
                self.block(depth, words, cleanup);
                return self.push(" }");
            }
        };
        let (claim, claims_first) = (claim(&seat), id.is_multiple_of(3));
        self.push(if claims_first {
            format!("sequence {{ {claim}; do {{")
        } else {
            format!("do {{ {claim}")
        });
        self.rest_of_block(depth, body);
        self.push(format!("{words} {{ claimed -= 1; release({seat})"));
        self.rest_of_block(depth, cleanup);
        self.push(if claims_first { " }" } else { "" });
    }

    fn call(&mut self, depth: usize, name: &str, arguments: &[Argument]) {
        self.push(name);
        for (index, Argument { parameter, is_named, value }) in arguments.iter().enumerate() {
            let is_last = index + 1 == arguments.len();
            if let (Passed::Block(body), true, false) = (value, is_last, is_named) {
                return self.block(depth, if index == 0 { "" } else { ")" }, body);
            }
            self.push(if index == 0 { "(" } else { ", " });
            self.push(if *is_named { format!("{parameter}: ") } else { String::new() });
            match value {
                // A constant that does not fit would not link.
                Passed::Expr(value) if name == "pay" => self.push(format!("({value}) + tally * 0")),
                Passed::Expr(value) => self.push(value),
                Passed::Variable(name) => self.push(name),
                Passed::Discard => self.push("_"),
                Passed::Block(body) => self.block(depth, "", body),
            }
            self.push(if is_last { ")" } else { "" });
        }
    }
}

/// Inside a cleanup, so that it is never held back.
pub fn claim(seat: &str) -> String {
    format!("do {{ succeed }} finally {{ claimed += 1; claim({seat}) }}")
}

fn clause(prefix: &str, expr: &Option<Expr>) -> String {
    after(prefix, &expr.as_ref().map(Head))
}
