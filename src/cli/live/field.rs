//! The field from above, a letter a soldier.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Span;
use ratatui::widgets::{Block, Widget};

use super::session::Session;
use crate::battle::point::Point;
use crate::battle::soldier::{Soldier, Team};

/// How much taller than wide a terminal's cell is.
const CELL_SHAPE: f64 = 2.0;

/// The largest size within `room` that keeps the field's shape.
pub fn fit(field: Point, room: Size) -> Size {
    let rows_per_meter = (f64::from(room.width) / CELL_SHAPE / field.x).min(f64::from(room.height) / field.y);
    let cells = |meters: f64, most: u16| ((meters * rows_per_meter).round() as u16).max(1).min(most);
    Size::new(cells(field.x * CELL_SHAPE, room.width), cells(field.y, room.height))
}

/// Teams differ in case and in ground, as well as in color.
pub fn letters(team: Team) -> Span<'static> {
    match team {
        Team::First => "SAM".cyan().reversed(),
        Team::Second => "sam".yellow().bold(),
    }
}

pub fn letter(soldier: &Soldier) -> Span<'static> {
    let all = letters(soldier.team);
    Span::styled(all.content[soldier.class as usize..][..1].to_owned(), all.style)
}

/// With a fence around it.
pub fn draw(session: &Session<'_>, fenced: Rect, buffer: &mut Buffer) {
    let fence = Block::bordered().border_style(Color::DarkGray);
    let area = fence.inner(fenced);
    fence.render(fenced, buffer);
    if area.is_empty() {
        return;
    }
    let (soldiers, field) = (session.battle.soldiers(), session.battle.scenario().field);
    let place = |soldier: &Soldier| {
        let cell = |share: f64, cells: u16| ((share * f64::from(cells)) as u16).min(cells - 1);
        let Point { x, y } = soldier.position;
        Position::new(area.x + cell(x / field.x, area.width), area.y + cell(y / field.y, area.height))
    };
    // The first to claim a cell keeps it. A later one takes a neighbor, so that a melee shows its size.
    let put = |buffer: &mut Buffer, at: Position, shifts: &[i16], mark: Span<'_>| {
        let mut near =
            shifts.iter().filter_map(|&shift| Some(Position::new(at.x.checked_add_signed(shift)?, at.y)));
        let free = near.find(|&at| area.contains(at) && buffer[at].symbol() == " ")?;
        buffer[free].set_symbol(&mark.content).set_style(mark.style);
        Some(free)
    };
    let mark = |soldier: &Soldier| if soldier.is_alive() { letter(soldier) } else { "·".dim() };

    let chosen = session.soldier();
    let target = chosen.deed.target().filter(|&id| chosen.is_alive() && id != session.chosen);
    for (id, brackets) in [(Some(session.chosen), ["[", "]"]), (target, ["(", ")"])] {
        let Some(soldier) = id.map(|id| &soldiers[id.index()]) else { continue };
        if let Some(at) = put(buffer, place(soldier), &[0, 1, -1, 2, -2], mark(soldier)) {
            for (x, bracket) in [at.x - 1, at.x + 1].into_iter().zip(brackets) {
                let cell = &mut buffer[(x, at.y)];
                if matches!(cell.symbol(), " " | "│") {
                    cell.set_symbol(bracket).set_style(Style::reset().bold());
                }
            }
        }
    }
    let is_drawn =
        |index: usize| index == session.chosen.index() || target.is_some_and(|id| id.index() == index);
    let others = || soldiers.iter().enumerate().filter(|&(index, _)| !is_drawn(index));
    // In an order that mixes the teams, or the first would hide the second in a crowd.
    let mut living: Vec<&Soldier> =
        others().map(|(_, soldier)| soldier).filter(|soldier| soldier.is_alive()).collect();
    living.sort_unstable_by_key(|soldier| soldier.seed);
    for soldier in living {
        put(buffer, place(soldier), &[0, 1, -1], mark(soldier));
    }
    for (_, soldier) in others().filter(|(_, soldier)| !soldier.is_alive()) {
        put(buffer, place(soldier), &[0], mark(soldier));
    }
}
