//! Shares the window among the field, the panels and any error.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Paragraph, Wrap};

use super::session::Session;
use super::{field, panels};
use crate::base::words::thousands;
use crate::battle::soldier::Team;
use crate::battle::world::Outcome;

/// The least that the panels need.
const PANEL_WIDTH: u16 = 36;
/// The least that the field keeps. A window too narrow for both shows only the field.
const FIELD_WIDTH: u16 = 14;

const KEYS: [(&str, &str); 7] = [
    ("q", "quit"),
    ("space", "pause"),
    ("→", "step"),
    ("+-", "speed"),
    ("↑↓", "soldier"),
    ("tab", "enemy"),
    ("r", "restart"),
];

pub fn draw(frame: &mut Frame<'_>, session: &Session<'_>, has_color: bool) {
    let window = frame.area();
    let problem = problem(session);
    let rows = |line: &Line<'_>| line.width().div_ceil(window.width.max(1).into()).max(1);
    let wanted = problem.iter().map(rows).sum::<usize>() + usize::from(!problem.is_empty());
    let problem_height = wanted.min(usize::from(window.height / 2)) as u16;
    let [top, middle, below, bottom] =
        Layout::vertical([Length(1), Fill(1), Length(problem_height), Length((window.height > 3).into())])
            .areas(window);

    frame.render_widget(status(session), top);
    battle(frame, session, middle);
    let title = "─ Not reloaded: the last good tree fights on ".red().bold();
    let block = Block::new().borders(Borders::TOP).title(title);
    frame.render_widget(Paragraph::new(problem).wrap(Wrap { trim: false }).block(block), below);
    let keys = KEYS.into_iter().flat_map(|(key, meaning)| [key.bold(), format!(" {meaning}  ").dim()]);
    frame.render_widget(Line::from_iter(keys), bottom);

    if !has_color {
        frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
    }
}

fn battle(frame: &mut Frame<'_>, session: &Session<'_>, area: Rect) {
    let panel_width = if area.width >= FIELD_WIDTH + PANEL_WIDTH { PANEL_WIDTH } else { 0 };
    let room = Size::new((area.width - panel_width).saturating_sub(2), area.height.saturating_sub(2));
    let size = field::fit(session.battle.scenario().field, room);
    let fenced = Rect::new(area.x, area.y, size.width + 2, size.height + 2).intersection(area);
    field::draw(session, fenced, frame.buffer_mut());
    if panel_width == 0 {
        return;
    }

    let [_, beside] = Layout::horizontal([Length(fenced.width + 1), Fill(1)]).areas(area);
    let teams = panels::teams(session, beside.width.into());
    let [above, below] = Layout::vertical([Length(teams.len() as u16), Fill(1)]).areas(beside);
    frame.render_widget(Paragraph::new(teams), above);
    let block = Block::new().borders(Borders::TOP).title(panels::soldier_title(session));
    let inside = block.inner(below);
    let soldier = panels::soldier(session, inside.width.into(), inside.height.into());
    frame.render_widget(Paragraph::new(soldier).block(block), below);
}

/// The most needed first, since a narrow window cuts it.
fn status(session: &Session<'_>) -> Line<'static> {
    let battle = &session.battle;
    let mut line = Line::from(match battle.outcome() {
        Some(Outcome::Won(team)) => vec![field::letters(team), " won".bold()],
        Some(Outcome::Draw) => vec!["a draw ".bold()],
        None if session.is_paused => vec!["paused ".bold()],
        None => vec!["playing".into()],
    });
    let [first, second] = Team::BOTH.map(|team| thousands(battle.roster(team).count() as u64));
    let speed =
        if session.speed < 1.0 { format!("1/{}", 1.0 / session.speed) } else { session.speed.to_string() };
    line.push_span(format!(
        "  {first} against {second}  speed {speed}×  update {} ({:.1} s)  seed {}",
        thousands(battle.updates().into()),
        battle.scenario().time_after(battle.updates()).as_secs_f64(),
        session.seed,
    ));
    line
}

/// Once, if both teams have the same.
fn problem<'a>(session: &'a Session<'_>) -> Vec<Line<'a>> {
    let mut problems: Vec<&str> = session.sides.iter().filter_map(|side| side.problem.as_deref()).collect();
    problems.dedup();
    problems.into_iter().flat_map(str::lines).map(Line::from).collect()
}
