//! What `--profile` prints of the first tree's nodes and rules.

use serde_json::{Value, json};

use crate::arena::report::percent;
use crate::base::diagnostic::Location;
use crate::base::source::Span;
use crate::base::words::{count, excerpt, thousands};
use crate::battle::deed::Conduct;
use crate::battle::ledger::Account;
use crate::cli::columns::{columns, share, share_cell};
use crate::front::ir::{Id, Program, Table};
use crate::tools::draw::Subject;
use crate::tools::profile::{Count, Places, Profile};

/// Characters of a rule's condition.
const RULE_LENGTH: usize = 120;

pub struct Findings<'a> {
    pub places: &'a Places,
    pub profile: Profile,
    /// Of the first team.
    pub team: Account,
}

/// A rule, or what stands for the evaluations that none decided.
struct Rule {
    text: String,
    span: Span,
    count: Count,
}

impl Findings<'_> {
    pub fn text(&self, name: &str) -> String {
        let mut parts = vec![format!("{}\n{}", self.heading(name), self.nodes_text()), self.key()];
        parts.extend(self.tables().map(|table| self.table_text(table)));
        parts.join("\n\n")
    }

    fn heading(&self, name: &str) -> String {
        let Account { soldiers, fallen, .. } = self.team;
        let (soldiers, ticks) =
            (count(soldiers as usize, "soldier"), count(self.team.ticks() as usize, "tick"));
        format!("where {name} spent its time: {ticks} of {soldiers}, of whom {} fell", thousands(fallen))
    }

    fn nodes_text(&self) -> String {
        let (ticks, lines) = (self.team.ticks(), self.places.outline.lines());
        let row = |(index, span): (usize, Span)| {
            let Count { spent, ended, reached, failed, .. } = self.profile.item(index);
            let shares = [
                share(spent, ticks),
                share(ended, self.team.fallen),
                share(reached, ticks),
                share(failed, reached),
            ];
            shares.map(share_cell).into_iter().chain([self.line(span), lines[index].clone()]).collect()
        };
        columns(&["spent", "fell", "ticked", "failed", "line", ""], self.nodes().map(row).collect())
    }

    fn key(&self) -> String {
        let mut text = "  spent: the ticks whose deed was done there, or that waited there\n  \
                        fell: the fallen whose last tick was spent there\n  \
                        ticked: the ticks that came there; failed: those of them in which it failed"
            .to_owned();
        let Account { fallen, cornered, conduct, .. } = self.team;
        if conduct[Conduct::Idle as usize] > 0 {
            let idle = percent(share(conduct[Conduct::Idle as usize], self.team.ticks()));
            text += &format!("\n  {idle} of the ticks had no deed, and an idle soldier regains nothing");
        }
        if cornered > 0 {
            let cornered = percent(share(cornered, fallen));
            text +=
                &format!("\n  {cornered} of the fallen stood at the edge of the field, where a retreat ends");
        }
        text
    }

    fn table_text(&self, id: Id<Table>) -> String {
        let (rules, asked) = self.rules(id);
        let row = |Rule { text, span, count }: Rule| {
            let strength = count.strength() / asked.max(1) as f64;
            let shares = [
                share(count.spent, asked),
                share(count.ended, self.team.fallen),
                share(count.reached, asked),
                strength,
            ];
            shares.map(share_cell).into_iter().chain([self.line(span), text]).collect()
        };
        let table = &self.program().tables[id];
        let first = if table.is_symbolic() { "decided" } else { "strongest" };
        let rows =
            columns(&[first, "fell", "fired", "strength", "line", ""], rules.into_iter().map(row).collect());
        format!("rules {}, asked {}\n{rows}", table.title(), count(asked as usize, "time"))
    }

    pub fn json(&self) -> Value {
        let node = |(index, span): (usize, Span)| {
            let (item, count) = (&self.places.outline.items[index], self.profile.item(index));
            let (file, line) = self.place(span);
            json!({
                "text": item.text,
                "arm": item.arm,
                "label": item.label,
                "file": file,
                "line": line,
                "parent": item.parent,
                "spent": count.spent,
                "fell": count.ended,
                "ticked": count.reached,
                "failed": count.failed,
            })
        };
        let rule = |Rule { text, span, count }: Rule| {
            let (file, line) = self.place(span);
            json!({
                "text": text,
                "file": file,
                "line": line,
                "decided": count.spent,
                "fell": count.ended,
                "fired": count.reached,
                "strength": count.strength(),
            })
        };
        let table = |id: Id<Table>| {
            let (rules, asked) = self.rules(id);
            let rules = Value::from_iter(rules.into_iter().map(rule));
            json!({ "name": self.program().tables[id].title(), "asked": asked, "rules": rules })
        };
        json!({
            "ticks": self.team.ticks(),
            "fell": self.team.fallen,
            "nodes": Value::from_iter(self.nodes().map(node)),
            "tables": Value::from_iter(self.tables().map(table)),
        })
    }

    /// Each by its place in the outline.
    fn nodes(&self) -> impl Iterator<Item = (usize, Span)> {
        self.places.outline.items.iter().enumerate().filter_map(|(index, item)| match item.subject {
            Subject::Node(head, _) => Some((index, head)),
            Subject::Tree(tree) => Some((index, self.program().trees[tree].name.span)),
            Subject::Table(_) => None,
        })
    }

    fn tables(&self) -> impl Iterator<Item = Id<Table>> {
        self.places.outline.items.iter().filter_map(|item| match item.subject {
            Subject::Table(table) => Some(table),
            Subject::Node(..) | Subject::Tree(_) => None,
        })
    }

    /// With how often the table was asked.
    fn rules(&self, id: Id<Table>) -> (Vec<Rule>, u64) {
        let (program, counts) = (self.program(), self.profile.rules(self.places, id));
        let (table, mut rules) = (&program.tables[id], Vec::new());
        let source = |span| excerpt(program.sources.text(span));
        for (index, (&span, &count)) in table.rule_spans.iter().zip(counts).enumerate() {
            let (condition, outcome) =
                (program.show_rule(table, index, RULE_LENGTH), table.outcomes[index].span);
            rules.push(Rule { text: format!("{condition} => {}", source(outcome)), span, count });
        }
        let count = counts[rules.len()];
        if let Some(otherwise) = &table.otherwise {
            rules.push(Rule {
                text: format!("else {}", source(otherwise.span)),
                span: otherwise.span,
                count,
            });
        } else if count.spent > 0 {
            rules.push(Rule { text: "no rule".to_owned(), span: table.name.span, count });
        }
        (rules, counts.iter().map(|count| count.spent).sum())
    }

    /// With the file, unless that is the one that was named.
    fn line(&self, span: Span) -> String {
        let (file, line) = self.place(span);
        if span.file == 0 { line.to_string() } else { format!("{file}:{line}") }
    }

    fn place(&self, span: Span) -> (String, usize) {
        let location = Location::new(&self.program().sources, span);
        (location.file().to_owned(), location.start().line)
    }

    fn program(&self) -> &Program {
        &self.places.compiled.program
    }
}
