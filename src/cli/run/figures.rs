//! A run that keeps more of its battles than who won: `--format csv`, `--series` and `--profile`.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use indicatif::ProgressBar;
use serde_json::Value;

use super::fights::{Extras, Fights};
use super::profile::Findings;
use super::series::{self, Room};
use super::{Run, Style, classes, rows};
use crate::arena::report::{Conditions, Report};
use crate::base::diagnostic::Diagnostics;
use crate::battle::ledger::Ledger;
use crate::battle::soldier::Team;
use crate::battle::tally::Tally;
use crate::cli::console::progress_bar;
use crate::cli::{Console, Stop};
use crate::tools::profile::{Places, Profile};

pub fn report(
    run: &Run,
    fights: Fights<'_>,
    conditions: Conditions<'_>,
    console: &mut Console,
) -> Result<(), Stop> {
    let compiled = &fights.trees[0].compiled;
    let places = (run.profile.then(|| Places::new(compiled)).transpose()).map_err(|finding| {
        let finding = finding.help("a profile has a line for each; try a smaller tree");
        console.reject(&Diagnostics::new(vec![finding], &compiled.program.sources))
    })?;
    let room = run.series.as_ref().map(|_| Room::for_battles(run.battles)).transpose()?;
    let (mut tally, mut ledger) = (Tally::default(), Ledger::default());
    let (mut profile, mut series) = (places.as_ref().map(Profile::new), series::header().into_bytes());

    let (pool, has_rows) = (run.jobs.pool(run.battles as usize)?, run.format == Style::Csv);
    // Rows on a terminal show the progress themselves, and a bar would be drawn among them.
    let is_among_rows = has_rows && io::stdout().is_terminal();
    let progress =
        if is_among_rows { ProgressBar::hidden() } else { progress_bar(run.battles.into(), "battles") };
    // Only the reader of the rows counts, and not one who has left standard error.
    console.has_closed_pipe = false;
    let mut unsent = rows::header();
    let extras = Extras { profile: places.as_ref(), series: room.as_ref() };
    fights.record_all(extras, &pool, &progress, |records| {
        for record in records {
            if has_rows {
                unsent += &rows::row(&record, fights.scenario);
            }
            tally = std::mem::take(&mut tally).merge(record.tally);
            ledger.add(&record.ledger);
            profile.iter_mut().zip(&record.profile).for_each(|(total, profile)| total.add(profile));
            series.extend(record.series);
        }
        if has_rows {
            progress.suspend(|| console.send(io::stdout(), std::mem::take(&mut unsent).as_bytes()))?;
        }
        let is_unwanted = console.has_closed_pipe && run.series.is_none();
        Ok(if is_unwanted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    drop(progress);

    let report = Report { conditions, tally };
    let team = ledger.team(Team::First);
    let findings = places.as_ref().zip(profile).map(|(places, profile)| Findings { places, profile, team });
    match run.format {
        Style::Human => console.print(&text(&report, findings, &ledger))?,
        Style::Json => console.print_json(&json(&report, findings, &ledger))?,
        Style::Csv => {}
    }
    run.series.iter().try_for_each(|output| run.write(output, &series, console))
}

fn text(report: &Report<'_>, findings: Option<Findings<'_>>, ledger: &Ledger) -> String {
    let Some(findings) = findings else { return report.text() };
    let (names, scenario) = (report.conditions.names(), report.conditions.scenario);
    let [first, second] = Team::BOTH.map(|team| classes::text(ledger, team, &names[team.index()], scenario));
    [report.text(), findings.text(&names[0]), first, second].join("\n\n")
}

fn json(report: &Report<'_>, findings: Option<Findings<'_>>, ledger: &Ledger) -> Value {
    let mut json = report.json();
    if let Some(findings) = findings {
        json["profile"] = findings.json();
        for team in Team::BOTH {
            json["teams"][team.index()]["classes"] = classes::json(ledger, team);
        }
    }
    json
}
