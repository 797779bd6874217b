//! A table's results for each row.

use std::io::{Read, Write};

use super::wanted::{Choice, Kind, Need, Wanted};
use super::{Error, Reader, Writer, quote};
use crate::base::arithmetic::{Word, float};
use crate::base::source::Span;
use crate::base::words::one_of;
use crate::front::ir::{Id, Local, Program, Table, Type};
use crate::front::syntax::ast::Name;

pub struct Evaluation<'a> {
    program: &'a Program,
    /// Of one declaration, so they have the same parameters.
    results: &'a [Id<Table>],
    wanted: Vec<Wanted>,
    /// For the parameters that have no column.
    held: Vec<Word>,
}

/// What the user should hear of, however the run ended.
#[derive(Default)]
pub struct Notes {
    /// The parameters that had their defaults.
    pub defaulted: Vec<String>,
    /// With no header, the columns that are taken as the parameters, and how many there are, if that is more.
    pub columns_by_position: Option<(usize, usize)>,
    /// The headings of the columns that wanted results are taken from, for want of their names.
    pub results_by_position: Vec<String>,
    pub clamped: Tally,
    pub without_value: Tally,
}

#[derive(Default)]
pub struct Tally {
    pub rows: usize,
    pub first_line: Option<u64>,
}

impl Tally {
    fn note(&mut self, applies: bool, line: u64) {
        if applies {
            self.rows += 1;
            self.first_line.get_or_insert(line);
        }
    }
}

impl<'a> Evaluation<'a> {
    pub fn new(program: &'a Program, results: &'a [Id<Table>]) -> Evaluation<'a> {
        let parameters = &program.tables[results[0]].parameters;
        let wanted = parameters.iter().map(|parameter| column_for(program, parameter)).collect();
        let held = parameters.iter().map(|parameter| parameter.default.unwrap_or(0)).collect();
        Evaluation { program, results, wanted, held }
    }

    /// Sets a parameter for all rows. `setting` is as typed after `--given`, and an error is a mistake in it.
    pub fn give(&mut self, setting: &str) -> Result<(), String> {
        let Some((name, text)) = setting.split_once('=') else {
            return Err(format!("`--given` takes NAME=VALUE, and `{setting}` has no `=`"));
        };
        let (name, text) = (Name::new(name.trim(), Span::default()).text, text.trim());
        let Some(index) = self.wanted.iter().position(|it| it.name == name) else {
            let (table, names) =
                (&self.program.tables[self.results[0]], self.wanted.iter().map(|it| &it.name));
            return Err(format!("`{name}` is not a parameter of `{}`; choose {}", table.name, one_of(names)));
        };
        let value = match &self.wanted[index].kind {
            Kind::Number => text.parse().map(f64::to_bits).map_err(|_| format!("`{text}` is not a number")),
            Kind::Choice(choice) => choice.read(text, &mut String::new()),
        };
        self.held[index] = value.map_err(|why| format!("`--given {name}`: {why}"))?;
        self.wanted[index].need = Need::Given;
        Ok(())
    }

    /// The rows before a mistake are written.
    pub fn run(&self, input: impl Read, mut writer: Writer<impl Write>) -> (Notes, Result<(), Error>) {
        let mut notes = Notes::default();
        let outcome = self.write_rows(input, &mut writer, &mut notes);
        (notes, outcome.and(writer.flush().map_err(Error::Write)))
    }

    fn write_rows(
        &self,
        input: impl Read,
        writer: &mut Writer<impl Write>,
        notes: &mut Notes,
    ) -> Result<(), Error> {
        let (program, mut reader) = (self.program, Reader::new(input, &self.wanted)?);
        let headings = reader.headings();
        let mut parameter_in = vec![None; headings.len()];
        for (index, column) in reader.columns().iter().enumerate() {
            column.iter().for_each(|&column| parameter_in[column] = Some(index));
        }
        for (heading, parameter) in headings.iter().zip(&parameter_in) {
            writer.text(parameter.map_or(heading, |index| self.wanted[index].name.as_bytes()));
        }
        self.results.iter().for_each(|&id| writer.text(result_heading(&program.tables[id]).as_bytes()));
        writer.end_row().map_err(Error::Write)?;

        self.note_columns(&reader, notes);

        let parameters = &program.tables[self.results[0]].parameters;
        let engines: Vec<_> =
            self.results.iter().map(|&id| (program.engine(id), program.tables[id].result)).collect();
        let mut arguments = self.held.clone();
        while reader.read(&mut arguments)? {
            for (column, parameter) in parameter_in.iter().enumerate() {
                match *parameter {
                    Some(index) => writer.value(program, Some(arguments[index]), parameters[index].ty),
                    None => writer.text(reader.text(column)),
                }
            }
            let mut lacks_value = false;
            for &(engine, ty) in &engines {
                let result = engine.infer(&arguments);
                lacks_value |= result.is_none();
                writer.value(program, result, ty);
            }
            notes.clamped.note(self.clamps(&arguments), reader.line());
            notes.without_value.note(lacks_value, reader.line());
            writer.end_row().map_err(Error::Write)?;
        }
        Ok(())
    }

    /// Reads rows that have the wanted results too. `take` gets each one's line, and its arguments and then
    /// its results, with durations as a float of seconds.
    pub fn read_examples(
        &self,
        input: impl Read,
        mut take: impl FnMut(u64, &[Word]),
    ) -> Result<Notes, Error> {
        let (program, mut notes) = (self.program, Notes::default());
        let mut wanted = Evaluation::new(program, self.results).wanted;
        for table in self.results.iter().map(|&id| &program.tables[id]) {
            wanted.push(Wanted {
                name: table.result_name.as_ref().unwrap_or(&table.name).text.clone(),
                kind: kind_of(program, table.result),
                need: Need::Last,
            });
        }
        let mut reader = Reader::new(input, &wanted)?;
        self.note_columns(&reader, &mut notes);
        if reader.has_header() && reader.has_unnamed() {
            let headings = reader.headings();
            let columns = reader.columns()[self.wanted.len()..].iter().flatten();
            notes.results_by_position = columns.map(|&column| quote(&headings[column])).collect();
        }
        let mut values = [&self.held[..], &vec![0; self.results.len()]].concat();
        while reader.read(&mut values)? {
            let is_useless = |&index: &usize| {
                matches!(wanted[index].kind, Kind::Number) && !float(values[index]).is_finite()
            };
            if let Some((index, column)) =
                (0..wanted.len()).filter(is_useless).find_map(|it| Some((it, reader.columns()[it]?)))
            {
                let (name, value) = (&wanted[index].name, float(values[index]));
                let message = format!(
                    "column {} (`{name}`): nothing can be fitted to `{value}`; take the row out",
                    column + 1
                );
                return Err(Error::Data { line: reader.line(), message });
            }
            notes.clamped.note(self.clamps(&values), reader.line());
            take(reader.line(), &values);
        }
        Ok(notes)
    }

    fn note_columns(&self, reader: &Reader<impl Read>, notes: &mut Notes) {
        let columns = || self.wanted.iter().zip(reader.columns());
        let defaulted =
            columns().filter(|(wanted, column)| wanted.need == Need::Optional && column.is_none());
        notes.defaulted = defaulted.map(|(wanted, _)| wanted.name.clone()).collect();
        let all = reader.headings().len();
        if !reader.has_header() && reader.columns().iter().flatten().count() < all {
            notes.columns_by_position = Some((columns().filter(|(_, column)| column.is_some()).count(), all));
        }
    }

    fn clamps(&self, arguments: &[Word]) -> bool {
        let mut pairs = self.program.tables[self.results[0]].rule_base.inputs.iter().zip(arguments);
        pairs.any(|(input, &it)| input.clamp(it) != it && float(input.clamp(it)) != float(it))
    }
}

fn column_for(program: &Program, parameter: &Local) -> Wanted {
    let need = if parameter.default.is_some() { Need::Optional } else { Need::Required };
    Wanted { name: parameter.name.text.clone(), kind: kind_of(program, parameter.ty), need }
}

fn kind_of(program: &Program, ty: Type) -> Kind {
    match ty {
        Type::Bool => Kind::Choice(Choice::of_bool()),
        Type::Enum(id) => {
            Kind::Choice(Choice::new(program.enums[id].members.iter().map(|it| it.text.clone()).collect()))
        }
        _ => Kind::Number,
    }
}

pub fn result_heading(table: &Table) -> String {
    let name = table.result_name.as_ref().unwrap_or(&table.name);
    if table.result == Type::Duration { format!("{name} (s)") } else { name.text.clone() }
}
