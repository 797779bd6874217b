//! The terminal, borrowed and given back however the command ends.

use std::io::{self, Stdout};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyEvent};
use ratatui::crossterm::{cursor, execute, terminal};
use ratatui::{Frame, Terminal};
use signal_hook::consts::TERM_SIGNALS;

pub struct Screen {
    /// Never dropped: it would print, and so panic, if the terminal has hung up.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<Stdout>>>,
    events: Receiver<io::Result<Event>>,
    /// The number of the signal that asked the process to end, or 0.
    signal: Arc<AtomicUsize>,
}

impl Screen {
    pub fn open() -> io::Result<Screen> {
        let signal = Arc::new(AtomicUsize::new(0));
        let hangup = [
            #[cfg(unix)]
            signal_hook::consts::SIGHUP,
        ];
        for &number in TERM_SIGNALS.iter().chain(&hangup) {
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
        }
        // Before the message is printed, or it would vanish with the screen.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));

        let (sender, events) = mpsc::channel();
        let terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?);
        let screen = Screen { terminal, events, signal };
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
        self.signal.load(Ordering::SeqCst) != 0
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
        // The signal was only put off, so that the parent still learns of it.
        if self.is_signalled() {
            _ = signal_hook::low_level::emulate_default_handler(self.signal.load(Ordering::SeqCst) as i32);
        }
    }
}

/// Only once: leaving the screen again would move the cursor back over a panic's message.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        _ = terminal::disable_raw_mode();
        _ = execute!(io::stdout(), terminal::LeaveAlternateScreen, cursor::Show);
    }
}
