//! The terminal, borrowed and given back however the command ends.

use std::io::{self, Stdout};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyEvent};
use ratatui::crossterm::{cursor, execute, terminal};
use ratatui::{Frame, Terminal};

use crate::cli::signals::Postponed;

pub struct Screen {
    /// Never dropped: it would print, and so panic, if the terminal has hung up.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<Stdout>>>,
    events: Receiver<io::Result<Event>>,
    /// Dropped after the terminal is given back.
    signals: Postponed,
}

impl Screen {
    pub fn open() -> io::Result<Screen> {
        let signals = Postponed::new()?;
        // Before the message is printed, or it would vanish with the screen.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));

        let (sender, events) = mpsc::channel();
        let terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?);
        let screen = Screen { terminal, events, signals };
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), terminal::EnterAlternateScreen)?;
        // On a thread of its own, since reading never returns once the terminal has hung up.
        std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
        Ok(screen)
    }

    /// At the window's present size.
    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        self.terminal.draw(draw).map(drop)
    }

    /// Those pressed since the last call, waiting at most this long for the first.
    pub fn keys(&self, patience: Duration) -> io::Result<Vec<KeyEvent>> {
        let events = self.events.recv_timeout(patience).into_iter().chain(self.events.try_iter());
        events.filter_map(|event| event.map(|event| event.as_key_press_event()).transpose()).collect()
    }

    pub fn is_signalled(&self) -> bool {
        self.signals.has_come()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Only once: leaving the screen again would move the cursor back over a panic's message.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        _ = terminal::disable_raw_mode();
        _ = execute!(io::stdout(), terminal::LeaveAlternateScreen, cursor::Show);
    }
}
