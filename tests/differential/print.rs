//! A program as `.bt` text, one node a line, with no more parentheses than it needs.

use std::fmt::{self, Display};

use crate::ast::*;

#[derive(Default)]
pub struct Printed {
    lines: Vec<String>,
    /// The line and id of each node, in order.
    nodes: Vec<(usize, usize)>,
    has_claims: bool,
}

impl Printed {
    pub fn new(program: &Program) -> Printed {
        Printed::default().program(program)
    }

    /// Each `do` claims a seat, as it begins or just before, and counts it in `claimed`, and its cleanup undoes both.
    /// The seat is written in one of four ways, of which one depends on `edition`.
    pub fn with_claims(program: &Program, edition: usize) -> Printed {
        let mut out = Printed { has_claims: true, ..Printed::default() }.program(program);
        out.line(0, format!("var claimed = 0; const edition = {edition}; let doubled(n: int) = 2 * n"));
        out.line(0, "tree holding(seat: int, body: tree) {");
        out.line(1, "do { claimed += 1; claim(seat); body } finally { claimed -= 1; release(seat) }");
        out.line(0, "}");
        out
    }

    fn program(self, program: &Program) -> Printed {
        let mut out = self;
        out.line(0, "import game");
        program.trees.iter().rev().for_each(|tree| out.tree(tree));
        program.constants.iter().for_each(|constant| out.line(0, format!("const {constant}")));
        program.variables.iter().for_each(|variable| out.line(0, format!("var {variable}")));
        for Let { name, parameters, ty, value } in &program.lets {
            let parameters = list(parameters.iter().map(|(name, ty)| format!("{name}: {ty}")), ", ");
            out.line(0, format!("let {name}({parameters}): {ty} = {value}"));
        }
        out.line(0, "scale Level 0 .. 4 { low, medium, high }");
        out.line(0, "rules feel(level: Level, alarmed: bool) -> Mood {");
        out.line(1, "| level | alarmed | then | weight |");
        for Row { level, alarmed, outcome, weight } in &program.table {
            let level = ["low", "medium", "high"][*level];
            let alarmed = alarmed.map_or("-".into(), |alarmed| alarmed.to_string());
            out.line(1, format!("| {level} | {alarmed} | {} | {weight} |", Value::Mood(*outcome)));
        }
        out.line(1, "else calm");
        out.line(0, "}");
        out.line(0, "rules is_high(level: Level) -> bool { if level is not high then false; if level is high then true }");
        out
    }

    pub fn text(&self) -> String {
        self.lines.join("\n")
    }

    /// The node on that line, or the first of the arm that begins there.
    pub fn node_at(&self, line: usize) -> usize {
        self.nodes.iter().find(|(own, _)| *own >= line).expect("a node on or after the line").1
    }

    fn line(&mut self, depth: usize, text: impl Display) {
        self.lines.push(format!("{}{text}", "  ".repeat(depth)));
    }

    fn push(&mut self, text: impl Display) {
        *self.lines.last_mut().unwrap() += &text.to_string();
    }

    fn tree(&mut self, tree: &Tree) {
        self.line(0, format!("tree {}({}) {{", tree.name, list(&tree.parameters, ", ")));
        tree.locals.iter().for_each(|local| self.line(1, format!("var {local}")));
        self.rest_of_block(0, &tree.body);
    }

    fn block(&mut self, depth: usize, head: impl Display, body: &[Node]) {
        self.push(format!("{head} {{"));
        self.rest_of_block(depth, body);
    }

    fn rest_of_block(&mut self, depth: usize, body: &[Node]) {
        for node in body {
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
            (score.to_string(), body)
        }
        match &node.kind {
            Kind::Call(name, arguments) => self.call(depth, name, arguments),
            Kind::Condition(condition) => self.push(condition),
            Kind::Assign(name, operator, value) => {
                self.push(format!("{name} {}= {value}", after("", operator)));
            }
            Kind::Succeed => self.push("succeed"),
            Kind::Fail => self.push("fail"),
            Kind::WaitForEver => self.push("wait"),
            Kind::Wait(time, longest) => self.push(format!("wait {time}{}", after(" .. ", longest))),
            Kind::WaitUntil(condition) => self.push(format!("wait until {condition}")),
            Kind::Composite(composite, children) => self.block(depth, composite, children),
            Kind::Parallel(count, children) => {
                self.block(depth, format!("parallel{}", after(" ", count)), children);
            }
            Kind::Race(children) => self.block(depth, "race", children),
            Kind::Utility { margin, arms } => {
                self.arms(depth, format!("utility{}", after(" margin ", margin)), arms.iter().map(scored));
            }
            Kind::Random(arms) => self.arms(depth, "random".into(), arms.iter().map(scored)),
            Kind::Guard { follows, condition, body, otherwise } => {
                self.block(depth, format!("{} {condition}", if *follows { "while" } else { "if" }), body);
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
                self.arms(depth, format!("match {subject}{}", after(" margin ", margin)), arms);
            }
            Kind::Decorator(decorator, amount, body) => {
                self.block(depth, format!("{decorator}{}", after(" ", amount)), body);
            }
            Kind::Finally(body, cleanup) if self.has_claims => {
                let id = node.id;
                let seat = match id % 4 {
                    0 => id.to_string(),
                    1 => format!("edition + {id}"),
                    2 => format!("doubled({id})"),
                    _ => format!("{id} + count % 3"),
                };
                // A seat that depends on an input is kept in a parameter.
                if id % 4 == 3 {
                    self.push(format!("holding({seat}) {{ do {{"));
                    self.rest_of_block(depth, body);
                    self.block(depth, " finally", cleanup);
                    return self.push(" }");
                }
                let (claim, claims_first) = (format!("claimed += 1; claim({seat})"), id.is_multiple_of(3));
                self.push(if claims_first {
                    format!("sequence {{ {claim}; do {{")
                } else {
                    format!("do {{ {claim}")
                });
                self.rest_of_block(depth, body);
                self.push(format!(" finally {{ claimed -= 1; release({seat})"));
                self.rest_of_block(depth, cleanup);
                self.push(if claims_first { " }" } else { "" });
            }
            Kind::Finally(body, cleanup) => {
                self.block(depth, "do", body);
                self.block(depth, " finally", cleanup);
            }
        }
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
                Passed::Expr(value) if name == "pay" => self.push(format!("({value}) + count * 0")),
                Passed::Expr(value) => self.push(value),
                Passed::Variable(name) => self.push(name),
                Passed::Discard => self.push("_"),
                Passed::Block(body) => self.block(depth, "", body),
            }
            self.push(if is_last { ")" } else { "" });
        }
    }
}

fn list(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn after(prefix: &str, item: &Option<impl Display>) -> String {
    item.as_ref().map(|item| format!("{prefix}{item}")).unwrap_or_default()
}

fn tightness(expr: &Expr) -> u8 {
    match expr {
        Expr::Widen(inner) => tightness(inner),
        Expr::Binary(Operator::Or, _) => 1,
        Expr::Binary(Operator::And, _) => 2,
        Expr::Not(_) => 3,
        Expr::Binary(Operator::Add | Operator::Subtract, _) => 5,
        Expr::Binary(Operator::Multiply | Operator::Divide | Operator::Remainder, _) => 6,
        Expr::Binary(..) => COMPARISON,
        _ => 7,
    }
}

const COMPARISON: u8 = 4;

fn operand(expr: &Expr, least: u8) -> String {
    if tightness(expr) < least { format!("({expr})") } else { expr.to_string() }
}

macro_rules! display {
    ($($ty:ty: |$it:pat_param| $text:expr;)+) => {$(
        impl Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                let $it = self;
                f.write_str(&$text)
            }
        }
    )+};
}

display! {
    Expr: |expr| match expr {
        Expr::Literal(value) => value.to_string(),
        Expr::Name(name) => name.clone(),
        Expr::Call(name, arguments) if arguments.is_empty() => name.clone(),
        Expr::Call(name, arguments) => format!("{name}({})", list(arguments, ", ")),
        Expr::Widen(inner) => inner.to_string(),
        Expr::Not(inner) => format!("not {}", operand(inner, tightness(expr))),
        Expr::Negate(inner) => format!("-{}", operand(inner, tightness(expr))),
        Expr::Binary(operator, sides) => {
            let own = tightness(expr);
            let left = operand(&sides[0], own + u8::from(own == COMPARISON));
            format!("{left} {operator} {}", operand(&sides[1], own + 1))
        }
        Expr::If(parts) => format!("(if {} then {} else {})", parts[0], parts[1], parts[2]),
    };
    Value: |value| match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Float(value) => format!("{value:?}"),
        Value::Duration(nanoseconds) => format!("{}ms", *nanoseconds as f64 / 1e6),
        Value::Mood(mood) => format!("{mood:?}").to_lowercase(),
        Value::Place(_) => "none".to_owned(),
        Value::Text(text) => format!("{text:?}"),
    };
    Variable: |Variable { name, ty, value }| format!("{name}: {ty} = {value}");
    Parameter: |Parameter { name, role, default }| match role {
        Role::Value(ty) => format!("{name}: {ty}{}", after(" = ", default)),
        Role::Live(ty) => format!("live {name}: {ty}{}", after(" = ", default)),
        Role::Out(ty) => format!("out {name}: {ty}"),
        Role::Tree => format!("{name}: tree"),
    };
    Type: |&ty| ["bool", "int", "float", "duration", "Mood", "Place", "string"][ty as usize];
    Operator: |&operator| {
        ["or", "and", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"][operator as usize]
    };
    Decorator: |&decorator| ["invert", "optional", "repeat", "retry", "timeout", "cooldown"][decorator as usize];
    Composite: |&composite| [
        "sequence", "selector", "reactive sequence", "reactive selector", "priority", "random sequence",
        "random selector",
    ][composite as usize];
}
