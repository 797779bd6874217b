//! A league's results for people.

use super::Results;
use crate::arena::report::percent;
use crate::base::words::{count, printable, thousands};
use crate::battle::league::Record;
use crate::battle::soldier::Team;
use crate::cli::columns::{aligned, words};

/// In characters, of a tree's name beside the table. The ranking has it whole.
const LONGEST_LABEL: usize = 16;
/// As many as fit in 80 characters. A wider table comes in parts.
const MOST_COLUMNS: usize = 7;

impl Results<'_> {
    pub fn text(&self) -> String {
        let mut parts = vec![self.heading(), self.ranking()];
        parts.push("How often each row beat each column, over its 95% interval:".to_owned());
        let numbered: Vec<(usize, usize)> = (1..).zip(self.league.ranking.iter().map(|it| it.tree)).collect();
        let width = numbered.len().div_ceil(numbered.len().div_ceil(MOST_COLUMNS));
        parts.extend(numbered.chunks(width).map(|columns| self.table(&numbered, columns)));
        if self.asked.matches {
            parts.push(self.matches());
        }
        parts.join("\n\n")
    }

    fn name(&self, tree: usize) -> String {
        printable(&self.fighters[tree].name()).replace('\t', "\\t")
    }

    fn heading(&self) -> String {
        let (battles, seed) = (u64::from(self.asked.battles), self.asked.seed);
        let last = seed.wrapping_add(self.league.matches.len() as u64 * battles - 1);
        format!(
            "{}; {} a pair, {} from each side; seeds {seed} to {last}",
            count(self.fighters.len(), "tree"),
            count(2 * battles as usize, "battle"),
            thousands(battles),
        )
    }

    fn ranking(&self) -> String {
        let mut rows =
            vec![words(&["", "place", "score", "95% interval", "wins", "losses", "draws", "tree"])];
        for (number, standing) in (1..).zip(&self.league.ranking) {
            let ([best, worst], record) = (standing.places, standing.record);
            let place = if best == worst { best.to_string() } else { format!("{best}–{worst}") };
            let [low, high] = record.score_interval().map(percent);
            let mut row =
                vec![format!("#{number}"), place, percent(record.score()), format!("{low} to {high}")];
            row.extend(counts(record));
            row.push(self.name(standing.tree));
            rows.push(row);
        }
        let mut text = aligned(&rows, "", &[7]) + "\n\nA draw scores half a win.";
        if self.league.ranking.iter().any(|standing| standing.places[0] != standing.places[1]) {
            text += "\nWhere intervals overlap the place is not clear; more `--battles` may settle it.";
        }
        text
    }

    /// Each of `rows` and `columns` is a number in the ranking, and a tree.
    fn table(&self, rows: &[(usize, usize)], columns: &[(usize, usize)]) -> String {
        let mut lines = vec![words(&["", ""])];
        lines[0].extend(columns.iter().map(|(number, _)| format!("#{number}")));
        for &(number, tree) in rows {
            let (mut shares, mut intervals) =
                (vec![format!("#{number}"), self.label(tree)], words(&["", ""]));
            for &(_, opponent) in columns {
                let record = self.league.records[tree][opponent];
                // Rounded outward, so as to claim no more than is known.
                let [low, high] = record.interval().map(|end| end * 100.0);
                let [share, interval] = if opponent == tree {
                    ["·".to_owned(), String::new()]
                } else {
                    [percent(record.share()), format!("{}–{}", low.floor(), high.ceil())]
                };
                shares.push(format!("{share:>6}"));
                intervals.push(interval);
            }
            lines.extend([shares, intervals]);
        }
        aligned(&lines, "", &[1])
    }

    /// The file's name alone, or its path if that would not tell it from another. A long one keeps its end.
    fn label(&self, tree: usize) -> String {
        let stem = self.fighters[tree].path.file_stem().unwrap_or_default();
        let namesakes = self.fighters.iter().filter(|other| other.path.file_stem() == Some(stem));
        let label = if namesakes.count() == 1 { printable(&stem.to_string_lossy()) } else { self.name(tree) };
        let characters: Vec<char> = label.replace('\t', "\\t").chars().collect();
        if characters.len() <= LONGEST_LABEL {
            return characters.iter().collect();
        }
        ['…'].iter().chain(&characters[characters.len() + 1 - LONGEST_LABEL..]).collect()
    }

    fn matches(&self) -> String {
        let mut rows = vec![words(&["seed", "wins", "losses", "draws", "match"])];
        for (played, tally) in &self.league.matches {
            let mut row = vec![played.seed.to_string()];
            row.extend(counts(Record::of(tally, Team::First)));
            row.push(played.trees.map(|tree| self.name(tree)).join(" --vs "));
            rows.push(row);
        }
        aligned(&rows, "", &[4])
    }
}

fn counts(record: Record) -> [String; 3] {
    [record.wins, record.losses, record.draws].map(thousands)
}
