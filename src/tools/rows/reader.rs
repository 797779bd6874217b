//! The values of named columns, a row at a time.

use std::io::{BufReader, Chain, Cursor, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::layout::Layout;
use super::records::{Record, Records, Separator};
use super::wanted::{Kind, Wanted};
use super::{Error, quote};
use crate::base::arithmetic::Word;
use crate::base::words::count;

/// The layout is found from so many.
const START_BYTES: usize = 64 << 10;

/// The start again, and then the rest.
type Bytes<R> = BufReader<Chain<Cursor<Vec<u8>>, DecodeReaderBytes<R, Vec<u8>>>>;

pub struct Reader<'a, R> {
    wanted: &'a [Wanted],
    layout: Layout,
    records: Records<Bytes<R>>,
    row: Record,
    scratch: String,
}

impl<'a, R: Read> Reader<'a, R> {
    pub fn new(input: R, wanted: &'a [Wanted]) -> Result<Reader<'a, R>, Error> {
        let mut input = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        let mut start = Vec::new();
        input.by_ref().take(START_BYTES as u64).read_to_end(&mut start).map_err(Error::Read)?;
        let layout = Layout::find(whole_lines(&start)?, wanted)?;
        let bytes = BufReader::with_capacity(START_BYTES, Cursor::new(start).chain(input));
        let records = Records::new(bytes, layout.separator);
        Ok(Reader { wanted, layout, records, row: Record::default(), scratch: String::new() })
    }

    /// For each wanted column, where it is.
    pub fn columns(&self) -> &[Option<usize>] {
        &self.layout.columns
    }

    pub fn has_header(&self) -> bool {
        self.layout.header.is_some()
    }

    /// Whether columns that may be the last were taken from there.
    pub fn has_unnamed(&self) -> bool {
        self.layout.has_unnamed
    }

    /// One for each of the file's columns.
    pub fn headings(&self) -> Vec<Vec<u8>> {
        match &self.layout.header {
            Some(header) => header.cells().map(<[u8]>::to_vec).collect(),
            None => (1..=self.layout.width).map(|column| format!("column {column}").into()).collect(),
        }
    }

    /// Puts the next row's values where they are wanted, and leaves those that have no column. False at the end.
    pub fn read(&mut self, values: &mut [Word]) -> Result<bool, Error> {
        if !self.advance()? {
            return Ok(false);
        }
        let Reader { wanted, layout, row, scratch, .. } = self;
        let line = row.line;
        if row.width() > layout.width {
            let (cells, width) = (count(row.width(), "cell"), layout.width);
            let first = if layout.header.is_some() { "the header" } else { "the first row" };
            let message = format!(
                "this row has {cells}, but {first} has {width}; put quotes around a cell that holds the separator"
            );
            return Err(Error::Data { line, message });
        }
        for ((wanted, column), value) in wanted.iter().zip(&layout.columns).zip(values) {
            let Some(column) = *column else { continue };
            let read = match (str::from_utf8(row.cell(column)), &wanted.kind) {
                (Ok(""), _) => Err("the cell is empty".to_owned()),
                (Ok(text), Kind::Number) => layout.numbers.read(text, line).map(f64::to_bits),
                (Ok(text), Kind::Choice(choice)) => choice.read(text, scratch),
                (Err(_), _) => {
                    Err(format!("{} is not UTF-8; save the file as that", quote(row.cell(column))))
                }
            };
            *value = read.map_err(|why| Error::Data {
                line,
                message: format!("column {} (`{}`): {why}", column + 1, wanted.name),
            })?;
        }
        Ok(true)
    }

    /// Of the latest row.
    pub fn line(&self) -> u64 {
        self.row.line
    }

    /// A cell of the latest row as it is, but with a point for a decimal comma.
    pub fn text(&mut self, column: usize) -> &[u8] {
        let cell = self.row.cell(column);
        self.layout.numbers.with_point(cell).map_or(cell, str::as_bytes)
    }

    fn advance(&mut self) -> Result<bool, Error> {
        while self.records.read(&mut self.row)? {
            let is_comment = self.layout.separator == Separator::Spaces && self.row.cell(0).starts_with(b"#");
            if self.row.line >= self.layout.first_line && !is_comment {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn whole_lines(start: &[u8]) -> Result<&[u8], Error> {
    let refuse = |message: &str| Err(Error::Data { line: 1, message: message.to_owned() });
    if start.starts_with(b"PK\x03\x04") {
        return refuse("this is a workbook or another ZIP archive; save the sheet as CSV");
    }
    match memchr::memrchr2(b'\n', b'\r', start) {
        _ if start.len() < START_BYTES => Ok(start),
        Some(end) => Ok(&start[..end]),
        None => refuse("the first row is longer than the 64 KiB that it may be"),
    }
}
