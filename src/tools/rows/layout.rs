//! Finds the separator, the header and the decimal mark, from the start of a file.

use super::names::Names;
use super::numbers::Numbers;
use super::records::{Record, Records, Separator};
use super::wanted::{Kind, Need, Wanted};
use super::{Error, quote};
use crate::base::words::{all_of, join};

pub struct Layout {
    pub separator: Separator,
    pub header: Option<Record>,
    /// Rows that start above it are titles, or the header.
    pub first_line: u64,
    pub width: usize,
    /// For each wanted column, where it is.
    pub columns: Vec<Option<usize>>,
    /// Some are the last columns for want of their names.
    pub has_unnamed: bool,
    pub numbers: Numbers,
}

/// The start of the file, under one separator.
struct Reading {
    separator: Separator,
    rows: Vec<Record>,
    /// What ended it early.
    error: Option<Error>,
}

impl Reading {
    fn new(start: &[u8], separator: Separator) -> Reading {
        let (mut records, mut rows) = (Records::new(start, separator), Vec::new());
        loop {
            let mut row = Record::default();
            match records.read(&mut row) {
                Ok(true) if rows.is_empty() && row.cell(0).starts_with(b"sep=") => {}
                Ok(true) => rows.push(row),
                outcome => return Reading { separator, rows, error: outcome.err() },
            }
        }
    }

    /// Where spaces separate, no other separator is in the header: `top speed,mass` has no column `top`.
    fn possible_headers(&self) -> impl Iterator<Item = &Record> {
        self.rows.iter().filter(move |row| self.separator != Separator::Spaces || !row.has_other_separator())
    }

    fn layout(
        &self,
        header: Option<&Record>,
        mut columns: Vec<Option<usize>>,
        wanted: &[Wanted],
    ) -> Result<Layout, Error> {
        let first_line = header.map_or(self.rows[0].line, |header| header.line + 1);
        let has_unnamed = place_last(header.unwrap_or(&self.rows[0]), &mut columns, wanted)?;
        let mut numbers = Numbers::new(self.separator);
        for row in self.rows.iter().filter(|row| row.line >= first_line) {
            for (wanted, column) in wanted.iter().zip(&columns) {
                if let (Kind::Number, Some(column)) = (&wanted.kind, *column) {
                    numbers.learn_from(&String::from_utf8_lossy(row.cell(column)), row.line);
                }
            }
        }
        let widest = self.rows.iter().map(Record::width).max().unwrap_or(0);
        let width = header.map_or(widest.min(self.rows[0].width_with_empty_cells()), Record::width);
        Ok(Layout {
            separator: self.separator,
            header: header.cloned(),
            first_line,
            width,
            columns,
            has_unnamed,
            numbers,
        })
    }

    /// Nothing unless its first row has a value for each that needs one, in order.
    fn by_position(&self, wanted: &[Wanted]) -> Option<Vec<Option<usize>>> {
        let (row, mut numbers) = (self.rows.first()?, Numbers::new(self.separator));
        let (mut columns, mut next) = (Vec::new(), 0);
        let width = row.width().checked_sub(wanted.iter().filter(|it| it.need == Need::Last).count())?;
        for Wanted { kind, need, .. } in wanted {
            if matches!(need, Need::Given | Need::Last) || (*need == Need::Optional && next >= width) {
                columns.push(None);
            } else if next < width && kind.could_hold(row.cell(next), &mut numbers) {
                columns.push(Some(next));
                next += 1;
            } else {
                return None;
            }
        }
        (next > 0).then_some(columns)
    }
}

impl Layout {
    /// `start` is whole lines.
    pub fn find(start: &[u8], wanted: &[Wanted]) -> Result<Layout, Error> {
        let separators = [Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Spaces];
        let (readings, names) = (separators.map(|it| Reading::new(start, it)), Names::new(wanted));
        let header = find_header(&readings, &names);
        // A file that starts with data has no titles, whatever words come later.
        let starts_with_header = header.is_some_and(|(reading, row)| row.line == reading.rows[0].line);
        if !starts_with_header && let Some(layout) = without_header(&readings, wanted)? {
            return Ok(layout);
        }
        let Some((reading, row)) = header else { return Err(no_header(readings, &names, wanted)) };
        let columns =
            names.in_row(row).pair(row).map_err(|message| Error::Data { line: row.line, message })?;
        reading.layout(Some(row), columns, wanted)
    }
}

/// Gives the last columns to those that may be there, if none of them has its own. Says whether it did.
fn place_last(row: &Record, columns: &mut [Option<usize>], wanted: &[Wanted]) -> Result<bool, Error> {
    let last: Vec<usize> = (0..wanted.len()).filter(|&index| wanted[index].need == Need::Last).collect();
    let missing: Vec<usize> = last.iter().copied().filter(|&index| columns[index].is_none()).collect();
    let first = row.width().saturating_sub(last.len());
    if missing.is_empty() {
        return Ok(false);
    }
    if missing != last || columns.iter().flatten().any(|&column| column >= first) {
        let (names, cells) = (missing.iter().map(|&index| &wanted[index].name), row.cells().map(quote));
        let message = format!(
            "there is no column for the wanted {}, by name or at the end; the header has {}",
            all_of(names),
            join(cells, "and")
        );
        return Err(Error::Data { line: row.line, message });
    }
    missing.into_iter().zip(first..).for_each(|(index, column)| columns[index] = Some(column));
    Ok(true)
}

/// Spaces come last, as a title may well name the columns in a sentence.
fn find_header<'a>(readings: &'a [Reading; 4], names: &Names) -> Option<(&'a Reading, &'a Record)> {
    let first_in = |reading: &'a Reading| {
        reading.possible_headers().find(|row| names.in_row(row).is_header()).map(|row| (reading, row))
    };
    let [others @ .., spaces] = readings;
    others.iter().filter_map(first_in).min_by_key(|(_, row)| row.line).or_else(|| first_in(spaces))
}

fn without_header(readings: &[Reading], wanted: &[Wanted]) -> Result<Option<Layout>, Error> {
    let fitting = readings.iter().filter_map(|reading| Some((reading, reading.by_position(wanted)?)));
    let (split, whole): (Vec<_>, Vec<_>) =
        fitting.partition(|(reading, _)| reading.rows[0].width_with_empty_cells() > 1);
    if let (Some((split, _)), Some((whole, _))) = (split.first(), whole.first())
        && split.rows[0].width() > 1
    {
        let message = format!(
            "{} could be one number or several columns; add a header that names the columns",
            quote(whole.rows[0].cell(0))
        );
        return Err(Error::Data { line: whole.rows[0].line, message });
    }
    split
        .into_iter()
        .chain(whole)
        .next()
        .map(|(reading, columns)| reading.layout(None, columns, wanted))
        .transpose()
}

/// Says what the row that is most like a header has.
fn no_header(readings: [Reading; 4], names: &Names, wanted: &[Wanted]) -> Error {
    let rows = readings.iter().flat_map(|reading| reading.possible_headers().map(move |row| (reading, row)));
    let likeness = |&(reading, row): &(&Reading, &Record)| {
        let is_split = reading.separator != Separator::Spaces && row.width() > 1;
        std::cmp::Reverse((names.in_row(row).named(), is_split, u64::MAX - row.line, row.width()))
    };
    let Some((_, row)) = rows.min_by_key(likeness) else {
        let empty = Error::Data { line: 1, message: "there are no rows, not even a header".to_owned() };
        return readings.into_iter().find_map(|reading| reading.error).unwrap_or(empty);
    };
    let (candidates, cells) = (names.in_row(row), join(row.cells().map(quote), "and"));
    let message = if candidates.named() > 0 {
        format!("there is no column for {}; the header has {cells}", all_of(candidates.missing()))
    } else if wanted.iter().all(|it| it.need == Need::Given) {
        "no parameter is left to take its values from the rows".to_owned()
    } else {
        let names = all_of(wanted.iter().filter(|it| it.need != Need::Given).map(|it| &it.name));
        format!("this row is neither a header that names {names}, nor values in that order; it has {cells}")
    };
    Error::Data { line: row.line, message }
}
