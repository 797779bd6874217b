//! Cuts a rule table into lines and cells, and parses each alone.

use std::ops::Range;

use super::ast::{Condition, Declaration, DeclarationKind, Expr, Name, Rule as TableRule, Subject, Table};
use super::build::Parsed;
use super::mistakes;
use super::piece::{self, Rule};
use super::token::{Kind, Tokens};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::count;

/// `range` is a whole `rules` declaration whose brackets pair. Mistakes in its lines go to `findings`.
pub fn parse(tokens: &Tokens, range: Range<usize>, findings: &mut Vec<Finding>) -> Parsed<Declaration> {
    let span = tokens.span_of(range.clone());
    let open = range.clone().find(|&index| tokens.code[index].kind == Kind::OpenBrace).unwrap_or(range.end);
    let (mut declaration, options) =
        piece::parse(tokens, range.start..open, Rule::rules_start, |builder, mut parts| {
            builder.rules_head(parts.required(), span)
        })?;
    if open == range.end {
        return Err(
            syntax(tokens.span(open - 1), "this table has no rules").help("write them after it, in `{ }`")
        );
    }
    if tokens.code[range.end - 1].kind != Kind::CloseBrace {
        let message = "expected the end of the line after the table's `}`";
        return Err(syntax(tokens.span(range.end - 1), message).help("an `else` goes inside the braces"));
    }
    let lines = lines(tokens, open + 1..range.end - 1);
    if lines.is_empty() {
        let help =
            "write rows such as `| health | then |` and `| weak | flee |`, or `if health is weak then flee`";
        return Err(syntax(tokens.span_of(open..range.end), "this table has no rules").help(help));
    }
    let mut reader = Reader {
        tokens,
        table: Table { options, ..Table::default() },
        header: None,
        has_weight_parameter: declaration.parameters.iter().any(|parameter| parameter.name.text == "weight"),
        lacks_bars: false,
    };
    for line in lines {
        if let Err(finding) = reader.line(line) {
            findings.push(finding);
            reader.table.has_broken_line = true;
        }
    }
    declaration.kind = DeclarationKind::Rules(reader.table);
    Ok(declaration)
}

fn lines(tokens: &Tokens, body: Range<usize>) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = body.start;
    for index in body.clone() {
        let token = tokens.code[index];
        let in_row = tokens.code[start].kind == Kind::Bar;
        let row_has_ended = in_row
            && tokens.word(index) == "else"
            && tokens.code[index - 1].kind == Kind::Bar
            && tokens.kind(index + 1) != Some(Kind::Bar);
        if token.kind == Kind::Semicolon {
            lines.push(start..index);
            start = index + 1;
        } else if token.follows_end || token.starts_line && token.kind == Kind::Bar || row_has_ended {
            lines.push(start..index);
            start = index;
        }
    }
    lines.push(start..body.end);
    lines.retain(|line| !line.is_empty());
    lines
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    table: Table,
    header: Option<Span>,
    has_weight_parameter: bool,
    /// A row without bars has been reported, and the others are the same mistake.
    lacks_bars: bool,
}

impl Reader<'_> {
    fn line(&mut self, line: Range<usize>) -> Parsed<()> {
        let span = self.tokens.span_of(line.clone());
        if let Some(otherwise) = &self.table.otherwise {
            let finding = syntax(span, "nothing can follow a table's `else`");
            return Err(finding
                .also(otherwise.span, "the result when no rule fires")
                .help("put the `else` last"));
        }
        let has_bar = line.clone().any(|index| self.tokens.code[index].kind == Kind::Bar);
        if !matches!(self.tokens.word(line.start), "if" | "else") {
            if has_bar {
                return self.row(line, span);
            }
            if self.lacks_bars {
                return Ok(());
            }
            if let Some(finding) = mistakes::row_without_bars(self.tokens, line.clone()) {
                self.lacks_bars = true;
                return Err(finding);
            }
        }
        let (rule, otherwise) =
            piece::parse(self.tokens, line, Rule::rule_line, |b, parts| b.rule_line(parts))?;
        self.table.rules.extend(rule);
        self.table.otherwise = otherwise;
        Ok(())
    }

    fn row(&mut self, line: Range<usize>, span: Span) -> Parsed<()> {
        let bars: Vec<usize> =
            line.clone().filter(|&index| self.tokens.code[index].kind == Kind::Bar).collect();
        let cells: Vec<Range<usize>> = bars.windows(2).map(|pair| pair[0] + 1..pair[1]).collect();
        let is_opened = bars[0] == line.start;
        let is_closed = is_opened && bars.last() == Some(&(line.end - 1)) && !cells.is_empty();
        if is_closed && cells.iter().all(|cell| self.is_decoration(cell.clone())) {
            return Ok(());
        }
        let is_header = self.header.is_none();
        let header = *self.header.get_or_insert(span);
        // Without a sound header, which has been reported, no row can be read.
        if !is_header && self.table.columns.is_none() {
            return Ok(());
        }
        if !is_opened {
            return Err(shape(self.tokens.span(line.start), "this row does not start with `|`")
                .help("begin and end every row with `|`"));
        }
        if !is_closed {
            let unclosed = shape(self.tokens.span(line.end - 1), "this row does not end with `|`");
            return Err(piece::first_invalid(self.tokens, line)
                .unwrap_or(unclosed.help("add a `|` after its last cell")));
        }
        if is_header {
            return self.header_row(&cells, line);
        }
        let is_only_dashes = line.clone().all(|index| matches!(self.tokens.word(index), "|" | "-" | ":"));
        let is_packed = span.range().len() == line.len();
        if is_only_dashes && (is_packed || cells.iter().any(|cell| cell.len() > 1)) {
            return Err(shape(span, "this dividing row is too short")
                .help("write three or more dashes in every cell: `| --- | --- |`"));
        }
        let columns = self.table.columns.as_ref().map_or(0, Vec::len);
        let width = columns + 1 + usize::from(self.table.has_weight_column);
        if cells.len() != width {
            let message = format!("this row has {}, but the header has {width}", count(cells.len(), "cell"));
            let help = "give every row one cell a column; write `-` where any value will do";
            return Err(shape(span, message).also(header, "the header").help(help));
        }
        let mut conditions = Vec::new();
        for (column, cell) in cells[..columns].iter().enumerate().filter(|(_, cell)| !self.is_blank(cell)) {
            conditions.push(piece::parse(
                self.tokens,
                cell.clone(),
                Rule::condition_cell,
                |builder, parts| {
                    Ok(Condition::Any(
                        parts.map(|term| builder.is(Subject::Column(column), term)).collect::<Parsed<_>>()?,
                    ))
                },
            )?);
        }
        let Some(outcome) = self.value(&cells[columns])? else {
            let finding = shape(self.around(&cells[columns]), "this row has no outcome");
            return Err(finding.help("write the rule's result in the `then` column"));
        };
        let weight = cells.get(columns + 1).map(|cell| self.value(cell)).transpose()?.flatten();
        self.table.rules.push(TableRule { span, condition: Condition::All(conditions), outcome, weight });
        Ok(())
    }

    fn header_row(&mut self, cells: &[Range<usize>], line: Range<usize>) -> Parsed<()> {
        let is = |cell: &Range<usize>, word: &str| cell.len() == 1 && self.tokens.word(cell.start) == word;
        let parameters = match cells {
            [parameters @ .., then] if is(then, "then") => parameters,
            [parameters @ .., then, weight] if is(then, "then") && is(weight, "weight") => parameters,
            _ => return Err(mistakes::in_header(self.tokens, cells, line)),
        };
        if !self.has_weight_parameter
            && let Some(weight) = parameters.iter().find(|cell| is(cell, "weight"))
        {
            return Err(shape(self.tokens.span(weight.start), "the `weight` column must come last")
                .help("move it after `then`, in every row"));
        }
        let name = |cell: &Range<usize>| -> Parsed<Name> {
            if self.is_blank(cell) {
                return Err(
                    shape(self.around(cell), "this column has no name").help("name one of the parameters")
                );
            }
            piece::parse(self.tokens, cell.clone(), Rule::header_cell, |builder, mut parts| {
                builder.name(parts.required())
            })
        };
        self.table.columns = Some(parameters.iter().map(name).collect::<Parsed<_>>()?);
        self.table.has_weight_column = cells.len() == parameters.len() + 2;
        Ok(())
    }

    fn value(&self, cell: &Range<usize>) -> Parsed<Option<Expr>> {
        if self.is_blank(cell) {
            return Ok(None);
        }
        piece::parse(self.tokens, cell.clone(), Rule::value_cell, |builder, mut parts| {
            builder.expr(parts.required())
        })
        .map(Some)
    }

    fn is_blank(&self, cell: &Range<usize>) -> bool {
        cell.is_empty() || cell.len() == 1 && self.tokens.word(cell.start) == "-"
    }

    /// `---`, or `:-:` and the like, which align a Markdown column.
    fn is_decoration(&self, mut cell: Range<usize>) -> bool {
        cell.len() >= 3 && cell.all(|index| matches!(self.tokens.word(index), "-" | ":"))
    }

    /// A cell with its bars, since it may be empty.
    fn around(&self, cell: &Range<usize>) -> Span {
        self.tokens.span_of(cell.start - 1..cell.end + 1)
    }
}

fn syntax(span: Span, message: &str) -> Finding {
    Finding::new(Code::Syntax, span, message)
}

fn shape(span: Span, message: impl Into<String>) -> Finding {
    Finding::new(Code::TableShape, span, message)
}
