//! Pairs the cells of a header with the columns that are wanted.

use unicode_normalization::char::is_combining_mark;

use super::quote;
use super::records::Record;
use super::wanted::{Need, Wanted, fold};

pub struct Names<'a> {
    wanted: &'a [Wanted],
    keys: Vec<String>,
}

/// For each wanted column, the cells of one row that could name it.
pub struct Candidates<'a> {
    wanted: &'a [Wanted],
    columns: Vec<Vec<usize>>,
}

impl<'a> Names<'a> {
    pub fn new(wanted: &'a [Wanted]) -> Names<'a> {
        Names { wanted, keys: wanted.iter().map(|it| key(&it.name)).collect() }
    }

    /// A cell that is exactly one name is no candidate for another.
    pub fn in_row(&self, row: &Record) -> Candidates<'a> {
        let (mut exact, mut loose) = (vec![Vec::new(); self.keys.len()], vec![Vec::new(); self.keys.len()]);
        for (column, cell) in row.cells().enumerate() {
            if let Some(index) = self.wanted.iter().position(|it| it.name.as_bytes() == cell) {
                exact[index].push(column);
                continue;
            }
            let cell = String::from_utf8_lossy(cell);
            // A duration is written with its unit.
            let (key, of_result) = (key(&cell), cell.strip_suffix("(s)").map(key));
            for ((candidates, wanted_key), wanted) in loose.iter_mut().zip(&self.keys).zip(self.wanted) {
                let key = of_result.as_ref().filter(|_| wanted.need == Need::Last).unwrap_or(&key);
                if !key.is_empty() && key == wanted_key {
                    candidates.push(column);
                }
            }
        }
        let best = |(exact, loose): (Vec<usize>, Vec<usize>)| if exact.is_empty() { loose } else { exact };
        Candidates { wanted: self.wanted, columns: exact.into_iter().zip(loose).map(best).collect() }
    }
}

impl Candidates<'_> {
    pub fn named(&self) -> usize {
        self.columns.iter().filter(|columns| !columns.is_empty()).count()
    }

    pub fn missing(&self) -> impl Iterator<Item = &str> {
        let pairs = self.wanted.iter().zip(&self.columns);
        pairs.filter(|(it, columns)| it.need == Need::Required && columns.is_empty()).map(|(it, _)| &*it.name)
    }

    pub fn is_header(&self) -> bool {
        self.named() > 0 && self.missing().next().is_none()
    }

    /// The column of each that has one.
    pub fn pair(&self, header: &Record) -> Result<Vec<Option<usize>>, String> {
        let shown = |column: usize| format!("column {} ({})", column + 1, quote(header.cell(column)));
        let mut paired: Vec<Option<usize>> = Vec::new();
        for (Wanted { name, need, .. }, columns) in self.wanted.iter().zip(&self.columns) {
            if let [first, second, ..] = columns[..] {
                return Err(format!(
                    "both {} and {} could be `{name}`; rename one",
                    shown(first),
                    shown(second)
                ));
            }
            if let Some(&column) = columns.first() {
                if let Some(other) = paired.iter().position(|&it| it == Some(column)) {
                    let other = &self.wanted[other].name;
                    return Err(format!(
                        "{} could be `{other}` or `{name}`; spell it as one is",
                        shown(column)
                    ));
                }
                if *need == Need::Given {
                    return Err(format!("`{name}` has both {} and a `--given`; take one out", shown(column)));
                }
            }
            paired.push(columns.first().copied());
        }
        Ok(paired)
    }
}

/// Without punctuation, except separators: `a,b` is two columns, and never `a_b`.
fn key(name: &str) -> String {
    fold(name).filter(|&it| it.is_alphanumeric() || is_combining_mark(it) || "\t;,".contains(it)).collect()
}
