//! Rule tables: their columns, conditions and outcomes. `analysis` judges their logic.

pub(super) mod options;

use super::signature::Owner;
use super::unknown::texts;
use super::{Checker, error};
use crate::base::arithmetic::float;
use crate::base::diagnostic::{Code, Finding};
use crate::base::fuzzy::{self, Condition, Hedge, Input, Rule};
use crate::base::limits;
use crate::base::words::{excerpt, thousands};
use crate::front::ir::{Expr, Id, Inference, Table, Type};
use crate::front::syntax::ast::{self, Declaration, Name, Subject};

impl Checker<'_> {
    pub(super) fn define_table(&mut self, id: Id<Table>, declaration: &Declaration, syntax: &ast::Table) {
        let mark = self.findings.len();
        let (parameters, scales) = self.parameters_and_scales(declaration, Owner::Table);
        let mut table =
            Table { name: self.program.tables[id].name.clone(), parameters, scales, ..Table::default() };
        self.table_inputs(&mut table, declaration);
        self.table_result(&mut table, declaration);
        self.table_options(&mut table, &syntax.options);
        let columns = self.columns(&table, syntax.columns.as_deref().unwrap_or_default());
        if let Some(extra) = syntax.rules.get(limits::TABLE_RULES) {
            let message = format!("this table has more than {} rules", thousands(limits::TABLE_RULES as u64));
            self.report(
                Finding::new(Code::Limit, extra.span, message)
                    .help("split it into tables that feed each other"),
            );
        }
        let mut is_sound = !syntax.has_broken_line
            && table.result != Type::Error
            && table.parameters.iter().all(|p| p.ty != Type::Error);
        let mut faulty_terms = Vec::new();
        for rule in syntax.rules.iter().take(limits::TABLE_RULES) {
            let condition = self.condition(&rule.condition, &table, &columns);
            let weight = rule.weight.as_ref().map_or(Some(1.0), |weight| self.weight(weight));
            is_sound &= condition.is_some() && weight.is_some();
            table.outcomes.push(self.outcome(&rule.outcome, &table, &mut faulty_terms));
            table
                .rule_base
                .rules
                .extend(condition.zip(weight).map(|(condition, weight)| Rule { condition, weight }));
            table.rule_spans.push(rule.span);
        }
        self.refuse_weightless_outcome(&table);
        table.otherwise =
            syntax.otherwise.as_ref().map(|otherwise| self.table_value(otherwise, table.result));
        table.columns = syntax.columns.as_ref().and(columns.into_iter().collect());
        table.has_weight_column = syntax.has_weight_column;
        self.program.tables[id] = table;
        if is_sound && self.missing.is_empty() && !self.has_errors_since(mark) {
            self.report_unused();
            self.measure_table(id);
        }
    }

    fn table_inputs(&mut self, table: &mut Table, declaration: &Declaration) {
        for (index, written) in declaration.parameters.iter().enumerate() {
            table.rule_base.inputs.push(match (table.scales[index], table.parameters[index].ty) {
                (Some(scale), _) => Input::Scale(self.program.scales[scale].shapes.clone()),
                (None, Type::Enum(id)) => Input::Choice(self.program.enums[id].members.len()),
                (None, Type::Bool | Type::Error) => Input::Choice(2),
                (None, other) => {
                    let message = format!("a table's parameter cannot be {}", self.program.a_type(other));
                    let help = "rules speak of terms, so it must be a scale, an enum or `bool`: declare `scale Level 0 .. 1 { low, high }`";
                    self.report(Finding::new(Code::Type, written.annotation.span, message).help(help));
                    (table.parameters[index].ty, self.frame.locals[index].ty) = (Type::Error, Type::Error);
                    Input::Choice(2)
                }
            });
        }
    }

    fn table_result(&mut self, table: &mut Table, declaration: &Declaration) {
        let Some(name) = &declaration.annotation else { return };
        (table.result, table.inference) = match self.type_or_scale(name) {
            (ty, Some(scale)) => (
                ty,
                Inference::Centroid {
                    scale,
                    samples: None,
                    implication: fuzzy::And::Min,
                    aggregate: fuzzy::Or::Max,
                },
            ),
            (Type::Float, None) => (Type::Float, Inference::Average),
            (ty @ (Type::Enum(_) | Type::Bool | Type::Error), None) => (ty, Inference::Strongest),
            (other, None) => {
                let finding = Finding::new(
                    Code::Type,
                    name.span,
                    format!("a table cannot give {}", self.program.a_type(other)),
                );
                (
                    self.fail(finding.help("its result is an enum, `bool`, `float` or a scale")).ty,
                    Inference::Strongest,
                )
            }
        };
    }

    /// The parameter that each column names.
    fn columns(&mut self, table: &Table, header: &[Name]) -> Vec<Option<usize>> {
        let mut first_columns = vec![None; table.parameters.len()];
        let column = |name: &Name| {
            let parameter = self.table_parameter(name, table)?;
            if let Some(first) = first_columns[parameter].replace(name.span) {
                let finding =
                    Finding::new(Code::TableShape, name.span, format!("`{}` has two columns", name.text));
                self.report(finding.also(first, "the first").help("remove one of them"));
                return None;
            }
            Some(parameter)
        };
        header.iter().map(column).collect()
    }

    fn table_parameter(&mut self, name: &Name, table: &Table) -> Option<usize> {
        let index = self.frame.local_indices.get(name.text.as_str()).copied();
        if let Some(index) = index {
            self.note_use(name, self.frame.locals[index].name.span);
        } else {
            let names = table.parameters.iter().map(|parameter| parameter.name.text.as_str());
            self.report(self.not_among(name, Code::UnknownName, &table.name.text, "parameter", names));
        }
        index
    }

    fn condition(
        &mut self,
        syntax: &ast::Condition,
        table: &Table,
        columns: &[Option<usize>],
    ) -> Option<Condition> {
        let (parts, combine): (_, fn(Vec<Condition>) -> Condition) = match syntax {
            ast::Condition::All(parts) => (parts, Condition::All),
            ast::Condition::Any(parts) => (parts, Condition::Any),
            ast::Condition::Not(inner) => {
                return Some(Condition::Hedged(Hedge::Not, Box::new(self.condition(inner, table, columns)?)));
            }
            ast::Condition::Is { subject, hedges, term } => {
                let input = match subject {
                    Subject::Column(column) => columns[*column]?,
                    Subject::Named(name) => self.table_parameter(name, table)?,
                };
                self.frame.usage[input].read = true;
                let is = Condition::Is { input, term: self.term(term, table, input)? };
                return Some(
                    hedges.iter().rev().fold(is, |inner, &hedge| Condition::Hedged(hedge, Box::new(inner))),
                );
            }
        };
        let parts: Vec<Option<Condition>> =
            parts.iter().map(|part| self.condition(part, table, columns)).collect();
        let mut parts: Vec<Condition> = parts.into_iter().collect::<Option<_>>()?;
        if parts.len() == 1 { parts.pop() } else { Some(combine(parts)) }
    }

    fn term(&mut self, name: &Name, table: &Table, input: usize) -> Option<usize> {
        match (table.scales[input], table.parameters[input].ty) {
            (Some(scale), _) => self.term_of(scale, name),
            (None, Type::Enum(id)) => self.member_of(id, name).as_constant().map(|index| index as usize),
            (None, Type::Bool) => {
                ["false", "true"].iter().position(|&value| value == name.text).or_else(|| {
                    self.report(self.not_among(
                        name,
                        Code::UnknownName,
                        "bool",
                        "value",
                        ["true", "false"].into_iter(),
                    ));
                    None
                })
            }
            _ => None,
        }
    }

    fn term_of(&mut self, scale: Id<crate::front::ir::Scale>, name: &Name) -> Option<usize> {
        let scale = &self.program.scales[scale];
        let index = texts(&scale.terms).position(|term| term == name.text);
        if let Some(index) = index {
            self.note_use(name, scale.terms[index].span);
        } else {
            let finding =
                self.not_among(name, Code::UnknownName, &scale.name.text, "term", texts(&scale.terms));
            self.report(finding.also(scale.name.span, "declared here"));
        }
        index
    }

    fn weight(&mut self, syntax: &ast::Expr) -> Option<f64> {
        let weight = float(self.constant(syntax, Type::Float, "a rule's weight")?);
        if !(0.0..=1.0).contains(&weight) {
            let finding =
                Finding::new(Code::InvalidValue, syntax.span, "a rule's weight must be from 0 to 1");
            self.report(finding.help("1 is the default; to favor this rule, lower the others"));
            return None;
        }
        // Without a sign, so that no strength is -0.
        Some(weight.abs())
    }

    /// `faulty_terms` are those that an earlier rule was blamed for.
    fn outcome(&mut self, syntax: &ast::Expr, table: &Table, faulty_terms: &mut Vec<usize>) -> Expr {
        // The result may have been meant as a scale, whose terms are not values.
        if table.result == Type::Error {
            return error(syntax.span);
        }
        let Inference::Centroid { scale, samples, .. } = table.inference else {
            return self.table_value(syntax, table.result);
        };
        let none = Name { text: "none".into(), span: syntax.span };
        let Some(name) = syntax.as_name().or(matches!(syntax.kind, ast::ExprKind::None).then_some(&none))
        else {
            let message =
                format!("this table's outcomes are the terms of `{}`", self.program.scales[scale].name);
            return self.fail(
                Finding::new(Code::Type, syntax.span, message)
                    .help("for numbers as outcomes, make the result `-> float`"),
            );
        };
        let Some(term) = self.term_of(scale, name) else { return error(syntax.span) };
        let shapes = &self.program.scales[scale].shapes;
        let (fault, help) = match samples {
            _ if !shapes.reaches(term) => {
                ("is 0 throughout its scale's range", "move it into the range, or widen the range")
            }
            Some(samples) if !fuzzy::is_ever_sampled(shapes, term, samples) => (
                "is 0 at every sample of its scale",
                "remove `samples` to use its whole shape, or raise `samples`, or widen it",
            ),
            _ => return Expr::constant(term as u64, Type::Int, syntax.span),
        };
        if faulty_terms.contains(&term) {
            return error(syntax.span);
        }
        faulty_terms.push(term);
        let finding = Finding::new(Code::InvalidValue, name.span, format!("`{}` {fault}", name.text));
        self.fail(finding.also(self.program.scales[scale].terms[term].span, "declared here").help(help))
    }

    /// Beside an outcome with an area, however faint its rule, one without would count for nothing.
    fn refuse_weightless_outcome(&mut self, table: &Table) {
        let Inference::Centroid { scale, samples: None, .. } = table.inference else { return };
        let scale = &self.program.scales[scale];
        let terms =
            table.outcomes.iter().filter_map(|outcome| Some((outcome.as_constant()? as usize, outcome.span)));
        let first = |has_area| terms.clone().find(|&(term, _)| scale.shapes.has_area(term) == has_area);
        if let (Some((point, span)), Some((wide, _))) = (first(false), first(true)) {
            let (point, wide) = (&scale.terms[point], &scale.terms[wide]);
            let message = format!(
                "`{point}` has no width in its scale's range, so it would count for nothing beside `{wide}`"
            );
            let finding = Finding::new(Code::InvalidValue, span, message).also(point.span, "declared here");
            self.report(
                finding.help("give it a width, or make the result `-> float` and write numbers as outcomes"),
            );
        }
    }

    /// A symbolic outcome is a constant. A numeric one may read the parameters too.
    fn table_value(&mut self, syntax: &ast::Expr, ty: Type) -> Expr {
        let value = self.expect(syntax, ty);
        if ty != Type::Float {
            return self.evaluate(value, "a symbolic outcome");
        }
        if let Some(part) = value.find(&|part| self.measures.varies(part) || self.measures.calls_table(part))
        {
            let message = format!("an outcome cannot use `{}`", excerpt(self.text(part.span)));
            let help =
                "a table depends on its parameters and on constants only: pass the value as a parameter";
            return self.fail(Finding::new(Code::InvalidValue, part.span, message).help(help));
        }
        if self.measure_alone(&value).is_some() { value } else { error(value.span) }
    }
}
