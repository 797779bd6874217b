//! The words beside the field: the teams' figures, and the chosen soldier.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::field::{letter, letters};
use super::session::Session;
use crate::base::words::thousands;
use crate::battle::deed::{Conduct, Deed};
use crate::battle::soldier::{Class, Soldier, Team};
use crate::battle::world::Battle;

const LABEL_WIDTH: usize = 15;
const FIGURE_WIDTH: usize = 7;
const LONGEST_BAR: usize = 20;
/// Deeper nodes are indented no further.
const DEEPEST: usize = 8;

pub fn teams(session: &Session<'_>, width: usize) -> Vec<Line<'static>> {
    let mut lines = Vec::from(Team::BOTH.map(|team| {
        let notice = if session.notices[team.index()].is_zero() { "" } else { " reloaded" };
        let name = ending(&session.sides[team.index()].name, width.saturating_sub(4 + notice.len()));
        Line::from(vec![letters(team), " ".into(), name.into(), notice.green().bold()])
    }));
    let bar_width = (width.saturating_sub(LABEL_WIDTH) / 2).saturating_sub(FIGURE_WIDTH + 1).min(LONGEST_BAR);
    let mut heading = Line::from(" ".repeat(LABEL_WIDTH));
    for team in Team::BOTH {
        heading.extend([
            " ".repeat(FIGURE_WIDTH - 3).into(),
            letters(team),
            " ".repeat(bar_width + 1).into(),
        ]);
    }
    lines.push(heading);

    let labels = ["soldiers left", "mean health", "mean stamina"].into_iter().chain(Conduct::NAMES);
    let columns = Team::BOTH.map(|team| figures(&session.battle, team));
    for (row, label) in labels.enumerate() {
        let mut line = Line::from(format!("{:LABEL_WIDTH$}", label.replace('_', " ")));
        for team in Team::BOTH {
            let (figure, share) = &columns[team.index()][row];
            let bar = "■".repeat((share.min(1.0) * bar_width as f64).round() as usize);
            let color = Style { fg: letters(team).style.fg, ..Style::new() };
            line.extend([
                format!("{figure:>FIGURE_WIDTH$} ").into(),
                Span::styled(format!("{bar:bar_width$}"), color),
            ]);
        }
        lines.push(line);
    }
    lines
}

/// Each with its share of the most that it could be.
fn figures(battle: &Battle<'_>, team: Team) -> Vec<(String, f64)> {
    let (scenario, left) = (battle.scenario(), battle.roster(team).count());
    let total = |of: &dyn Fn(&Soldier) -> f64| {
        battle.roster(team).ids().map(|id| of(&battle.soldiers()[id.index()])).sum::<f64>()
    };
    let nothing = || ("-".to_owned(), 0.0);
    let mean = |sum: f64, most: f64| {
        if left == 0 { nothing() } else { (format!("{:.1}", sum / left as f64), sum / most) }
    };
    let mut figures = vec![
        (thousands(left as u64), left as f64 / f64::from(scenario.teams[team.index()].iter().sum::<u32>())),
        mean(total(&|soldier| soldier.health), total(&|soldier| scenario.figures(soldier).health)),
        mean(total(&|soldier| soldier.stamina), total(&|soldier| scenario.figures(soldier).stamina)),
    ];
    let conduct = battle.conduct(team);
    figures.extend(conduct.map(|count| {
        let share = count as f64 / conduct.iter().sum::<u64>() as f64;
        if count == 0 { nothing() } else { (crate::arena::report::percent(share), share) }
    }));
    figures
}

pub fn soldier_title(session: &Session<'_>) -> Line<'static> {
    let class = match session.soldier().class {
        Class::Swordsman => "swordsman",
        Class::Archer => "archer",
        Class::Magician => "magician",
    };
    Line::from(vec![
        "[".into(),
        letter(session.soldier()),
        format!("] soldier {}, {class} ", session.chosen.0).into(),
    ])
}

pub fn soldier(session: &Session<'_>, width: usize, height: usize) -> Vec<Line<'static>> {
    let soldier = session.soldier();
    if !soldier.is_alive() {
        return vec!["has fallen; ↑ and ↓ choose another".into()];
    }
    let most = session.battle.scenario().figures(soldier);
    let mut lines = vec![
        Line::from(format!(
            "health {:.0}/{:.0}  stamina {:.0}/{:.0}",
            soldier.health.ceil(),
            most.health.ceil(),
            soldier.stamina.floor(),
            most.stamina.floor()
        )),
        Line::from(deed(soldier.deed)),
    ];
    let mut branch = branch(session, width);
    // The innermost nodes say the most.
    let room = height.saturating_sub(lines.len());
    if branch.len() > room && room > 0 {
        branch.splice(..branch.len() - room + usize::from(room > 1), (room > 1).then(|| "…".into()));
    }
    lines.extend(branch);
    lines
}

/// The running nodes as an outline, each with its line in the source.
fn branch(session: &Session<'_>, width: usize) -> Vec<Line<'static>> {
    let paths = session.sides[session.soldier().team.index()].running_paths(session.chosen);
    let (mut lines, mut previous) = (Vec::new(), &[][..]);
    for path in &paths {
        let shared = path.iter().zip(previous).take_while(|(node, earlier)| node == earlier).count();
        for (depth, node) in path.iter().enumerate().skip(shared) {
            let state = match (node.is_stopping(), node.is_held_back()) {
                (true, _) => "stopping: ",
                (_, true) => "held back: ",
                _ => "",
            };
            let text = format!("{}{state}{node:#}", " ".repeat(depth.min(DEEPEST)));
            let text = beginning(&text, width.saturating_sub(4));
            let text = if !state.is_empty() {
                text.yellow()
            } else if depth + 1 == path.len() {
                text.green().bold()
            } else {
                text.into()
            };
            lines.push(Line::from(vec![format!("{:>3} ", node.location().start().line).dim(), text]));
        }
        previous = path;
    }
    if lines.is_empty() {
        lines.push(
            if session.battle.updates() == 0 { "its tree has not begun" } else { "its tree has ended" }
                .dim()
                .into(),
        );
    }
    lines
}

fn deed(deed: Deed) -> String {
    match deed {
        Deed::Idle => "does nothing".to_owned(),
        Deed::Approach { target, charge: false } => format!("approaches soldier {}", target.0),
        Deed::Approach { target, charge: true } => format!("charges at soldier {}", target.0),
        Deed::Stand { target, .. } => format!("waits to hit soldier {}", target.0),
        Deed::Hit { target, .. } => format!("hits soldier {}", target.0),
        Deed::Defend => "defends".to_owned(),
        Deed::Retreat { from, guarded: false } => format!("runs from soldier {}", from.0),
        Deed::Retreat { from, guarded: true } => format!("runs from soldier {}, on guard", from.0),
    }
}

fn beginning(text: &str, width: usize) -> String {
    if text.chars().count() <= width {
        return text.to_owned();
    }
    text.chars().take(width.saturating_sub(1)).chain(['…']).collect()
}

/// A path is told by its end.
fn ending(text: &str, width: usize) -> String {
    let reversed = |text: &str| text.chars().rev().collect::<String>();
    reversed(&beginning(&reversed(text), width))
}
