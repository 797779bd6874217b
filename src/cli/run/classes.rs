//! The part of `--profile` that gives the figures of each class.

use serde_json::{Map, Value, json};

use crate::arena::report::percent;
use crate::battle::deed::Conduct;
use crate::battle::ledger::{Account, Ledger};
use crate::battle::scenario::Scenario;
use crate::battle::soldier::{Class, Team};
use crate::cli::columns::{columns, share, share_cell};

pub fn text(ledger: &Ledger, team: Team, name: &str, scenario: &Scenario) -> String {
    let whole = ledger.team(team);
    let seen: Vec<usize> = (0..Conduct::NAMES.len()).filter(|&conduct| whole.conduct[conduct] > 0).collect();
    let behaviors: Vec<String> =
        seen.iter().map(|&conduct| Conduct::NAMES[conduct].replace('_', " ")).collect();
    let mut heading = vec!["", "survived", "lived", "hits", "dealt", "taken"];
    heading.extend(behaviors.iter().map(String::as_str).chain([""]));
    let row = |(class, account): (String, &Account)| {
        let each = |total: f64| total / account.soldiers as f64;
        let mut row = vec![
            format!("{class:9}"),
            percent(share(account.soldiers - account.fallen, account.soldiers)),
            format!("{:.1} s", each(account.ticks() as f64) / scenario.updates_per_second),
        ];
        let totals = [account.hits as f64, account.damage_dealt(), account.damage_taken()];
        row.extend(totals.map(|total| format!("{:.1}", each(total))));
        row.extend(seen.iter().map(|&conduct| share_cell(share(account.conduct[conduct], account.ticks()))));
        row.push(String::new());
        row
    };
    let rows = present(ledger, team).chain([("all".to_owned(), &whole)]).map(row).collect();
    format!(
        "the average soldier of {name}, with the damage that it dealt and took\n{}",
        columns(&heading, rows)
    )
}

pub fn json(ledger: &Ledger, team: Team) -> Value {
    let class = |(class, account): (String, &Account)| {
        let shares = account.conduct.map(|count| share(count, account.ticks()).into());
        let behaviors: Map<_, _> = Conduct::NAMES.map(String::from).into_iter().zip(shares).collect();
        json!({
            "class": class,
            "soldiers": account.soldiers,
            "fell": account.fallen,
            "fell_at_edge": account.cornered,
            "ticks": account.ticks(),
            "hits": account.hits,
            "damage_dealt": account.damage_dealt(),
            "damage_taken": account.damage_taken(),
            "behaviors": behaviors,
        })
    };
    present(ledger, team).map(class).collect()
}

fn present(ledger: &Ledger, team: Team) -> impl Iterator<Item = (String, &Account)> {
    let named = Class::ALL.map(|class| (format!("{class:?}").to_lowercase(), ledger.class(team, class)));
    named.into_iter().filter(|(_, account)| account.soldiers > 0)
}
