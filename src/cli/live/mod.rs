//! `btc run --watch`: one battle, live in the terminal.

mod draw;
mod field;
mod panels;
mod screen;
mod session;
mod side;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use screen::Screen;
use session::Session;
use side::Side;

use super::console::{has_color, is_capable_terminal};
use super::fighter::Fighter;
use super::settings::Settings;
use super::{Console, Stop};
use crate::base::words::count;
use crate::battle::leaves::Tree;
use crate::battle::scenario::Scenario;
use crate::battle::tally::Tally;

/// How long a picture stays, unless a key is pressed.
const FRAME: Duration = Duration::from_millis(25);

/// Shows the battle until the user leaves, and gives its result if it had ended.
pub fn watch(
    scenario: &Scenario,
    trees: [(Tree, &Fighter, Settings); 2],
    seed: u64,
    console: &mut Console,
) -> Result<Option<Tally>, Stop> {
    if !io::stdin().is_terminal() || !is_capable_terminal(&io::stdout()) {
        return Err(Stop::Usage(
            "`--watch` needs a terminal as its input and output, and not `TERM=dumb`; `--battles 1` reports the same battle without one"
                .to_owned(),
        ));
    }
    let [first, second] = trees.map(|(tree, fighter, settings)| {
        Side::new(tree, fighter, settings)
            .map_err(|error| Stop::Usage(format!("cannot watch for changes: {error}")))
    });
    let mut session = Session::new(scenario, [first?, second?], seed);
    show(&mut session).map_err(|error| Stop::Usage(format!("cannot use the terminal: {error}")))?;
    // The screen has no room for those that a save brought.
    for side in &session.sides {
        console.report_aside(&side.warnings)?;
    }

    if session.battle.outcome().is_none() {
        console.remark(&format!(
            "left undecided after {}",
            count(session.battle.updates() as usize, "update")
        ))?;
        return Ok(None);
    }
    if session.is_edited {
        console.remark(
            "note: a tree was reloaded after the battle began, so the seed alone may not repeat it",
        )?;
    }
    Ok(Some(Tally::default().with(&session.battle)))
}

fn show(session: &mut Session<'_>) -> io::Result<()> {
    let (mut screen, has_color) = (Screen::open()?, has_color(&io::stdout()));
    let mut last_frame = Instant::now();
    while !screen.is_signalled() {
        screen.draw(|frame| draw::draw(frame, session, has_color))?;
        if screen
            .keys(FRAME.saturating_sub(last_frame.elapsed()))?
            .into_iter()
            .any(|key| session.press(key).is_break())
        {
            break;
        }
        session.reload_saved();
        let elapsed = last_frame.elapsed();
        last_frame += elapsed;
        session.pass(elapsed, FRAME);
    }
    Ok(())
}
