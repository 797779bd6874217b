use std::ffi::OsString;
use std::fs;
use std::time::{Duration, Instant};

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::style::Color;
use tempfile::TempDir;

use super::{Session, Side, draw};
use crate::arena::programs;
use crate::battle::deed::Deed;
use crate::battle::fight;
use crate::battle::leaves::{self, Tree};
use crate::battle::point::Point;
use crate::battle::scenario::Scenario;
use crate::battle::soldier::Team;
use crate::cli::Console;
use crate::cli::fighter::Fighter;
use crate::cli::settings::Settings;

const FUZZY: &str = include_str!("../../../trees/fuzzy.bt");
const ATTACK: &str = include_str!("../../../trees/attack_only.bt");
const DEFEND: &str = "import battle\ntree main { defend }";
const SECOND: Duration = Duration::from_secs(1);

/// The first two files lead the teams.
struct Files<'a>(TempDir, &'a [(&'a str, &'a str)]);

impl<'a> Files<'a> {
    fn new(files: &'a [(&'a str, &'a str)]) -> Files<'a> {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Files(folder, files)
    }

    fn tree(&self, team: usize) -> Tree {
        leaves::host().link(&programs().load(self.0.path().join(self.1[team].0)).unwrap(), "main").unwrap()
    }

    fn session<'s>(&self, scenario: &'s Scenario) -> Session<'s> {
        let side = |team: usize| {
            let fighter = self.0.path().join(self.1[team].0).into_os_string().into();
            Side::new(self.tree(team), &fighter, Default::default()).unwrap()
        };
        Session::new(scenario, [0, 1].map(side), 7)
    }

    /// Saves a file, and waits for the screen to show the words.
    fn save(&self, session: &mut Session<'_>, name: &str, text: &str, words: &str) {
        session.notices = Default::default();
        fs::write(self.0.path().join(name), text).unwrap();
        let start = Instant::now();
        while !screen(session).contains(words) {
            assert!(start.elapsed() < 20 * SECOND, "no `{words}` in\n{}", screen(session));
            std::thread::sleep(Duration::from_millis(10));
            session.reload_saved();
        }
    }
}

fn picture(session: &Session<'_>, width: u16, height: u16, has_color: bool) -> Buffer {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| draw::draw(frame, session, has_color)).unwrap().buffer.clone()
}

fn text(buffer: &Buffer) -> String {
    let rows = buffer.content.chunks(buffer.area.width.into());
    rows.flat_map(|row| row.iter().map(|cell| cell.symbol()).chain(["\n"])).collect()
}

fn screen(session: &Session<'_>) -> String {
    text(&picture(session, 120, 40, true))
}

fn press(session: &mut Session<'_>, keys: &str) {
    keys.chars().for_each(|key| assert!(session.press(KeyCode::Char(key).into()).is_continue()));
}

#[test]
fn watching_gives_the_same_battle_even_with_saves_that_change_nothing() {
    let (files, scenario) = (Files::new(&[("a.bt", FUZZY), ("b.bt", ATTACK)]), Scenario::default());
    let expected = fight(&scenario, [&files.tree(0), &files.tree(1)], 7);
    let mut session = files.session(&scenario);
    session.pass(2 * SECOND, Duration::MAX);
    files.save(&mut session, "a.bt", "tree main {", "Not reloaded");
    press(&mut session, "... +");
    files.save(&mut session, "a.bt", &format!("// A comment.\n{FUZZY}"), "a.bt reloaded");
    for is_edited in [true, false] {
        session.pass(1000 * SECOND, Duration::MAX);
        press(&mut session, ". ");
        assert_eq!((session.battle.updates(), session.is_edited), (expected.updates(), is_edited));
        assert_eq!(session.battle.soldiers(), expected.soldiers());
        assert!(screen(&session).contains(" won "));
        press(&mut session, "r");
    }
}

#[test]
fn bundled_soldiers_are_watched_with_their_own_teams_figures() {
    let scenario = Scenario::from_toml("second_team = { health = 77, start_health = 50 }").unwrap();
    let side = |name: &str| {
        let (fighter, settings) = (Fighter::from(OsString::from(name)), Settings::default());
        let Ok(tree) = fighter.link(&settings, &mut Console::new()) else { panic!("{name}") };
        Side::new(tree, &fighter, settings).unwrap()
    };
    let mut session = Session::new(&scenario, ["threshold", "attack_only"].map(side), 7);
    session.reload_saved();
    _ = session.press(KeyCode::Up.into());
    let shown = screen(&session);
    assert!(shown.contains("threshold") && shown.contains("health 50/77"), "{shown}");
}

#[test]
fn keys_pause_step_change_speed_and_leave() {
    let (files, scenario) = (Files::new(&[("a.bt", DEFEND), ("b.bt", DEFEND)]), Scenario::default());
    let mut session = files.session(&scenario);
    for (keys, updates) in
        [("", 30), (" ", 30), ("..", 32), (" +", 92), ("--", 107), ("-----", 110), ("", 114)]
    {
        press(&mut session, keys);
        session.pass(SECOND, Duration::MAX);
        assert_eq!(session.battle.updates(), updates, "after `{keys}`");
    }
    for key in [
        KeyCode::Char('q').into(),
        KeyCode::Esc.into(),
        KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL),
    ] {
        assert!(session.press(key).is_break());
    }
}

#[test]
fn keys_choose_among_the_living() {
    let (files, scenario) = (Files::new(&[("a.bt", ATTACK), ("b.bt", ATTACK)]), Scenario::default());
    let mut session = files.session(&scenario);
    for (key, title) in
        [(KeyCode::Up, "[m] soldier 59, magician"), (KeyCode::Down, "[S] soldier 0, swordsman")]
    {
        _ = session.press(key.into());
        assert!(screen(&session).contains(title));
    }
    _ = session.press(KeyCode::Tab.into());
    assert_eq!(session.soldier().team, Team::Second);
    session.pass(1000 * SECOND, Duration::MAX);
    for _ in 0..60 {
        _ = session.press(KeyCode::Down.into());
        assert!(session.soldier().is_alive());
    }
}

#[test]
fn saves_reload_imports_and_broken_ones_leave_the_old_tree_fighting() {
    let importer = "import \"part.bt\"\ntree main { part }";
    let files = [("a.bt", DEFEND), ("b.bt", importer), ("part.bt", "import battle\ntree part { defend }")];
    let (files, scenario) = (Files::new(&files), Scenario::default());
    let mut session = files.session(&scenario);
    let last_deed = |session: &mut Session<'_>| {
        press(session, ".");
        session.battle.soldiers()[59].deed
    };
    for (broken, words) in [
        ("import battle\ntree part { defnd }", "did you mean `defend`?"),
        ("action fly\ntree part { fly }", "`fly`"),
        ("import \"later.bt\"\ntree part { later }", "cannot import"),
    ] {
        files.save(&mut session, "part.bt", broken, words);
        assert_eq!((last_deed(&mut session), session.is_edited), (Deed::Defend, false));
    }
    files.save(&mut session, "later.bt", "tree later { wait 9s }", "b.bt reloaded");
    assert_eq!((last_deed(&mut session), session.is_edited), (Deed::Idle, true));
    assert!(!screen(&session).contains("Not reloaded"));
}

#[test]
fn the_panels_show_the_figures_and_each_running_node_once() {
    let both = "import battle\ntree main {\n  parallel {\n    defend\n    wait 9s\n  }\n}";
    let files = [("a.bt", both), ("b.bt", ATTACK)];
    let (files, scenario) = (Files::new(&files), Scenario::default());
    let mut session = files.session(&scenario);
    press(&mut session, ".");
    let shown = text(&picture(&session, 80, 24, false));
    let words = shown.replace('■', "").split_whitespace().collect::<Vec<_>>().join(" ");
    let living = session.battle.soldiers()[..30].iter().filter(|soldier| soldier.is_alive());
    let health: Vec<f64> = living.map(|soldier| soldier.health).collect();
    let mean = format!("mean health {:.1}", health.iter().sum::<f64>() / health.len() as f64);
    for expected in [&mean, "defense 100.0% -", "3 parallel", "4 defend", "5 wait 9s"] {
        assert_eq!(words.matches(expected).count(), 1, "`{expected}` in\n{shown}");
    }
}

#[test]
fn without_color_letters_tell_every_team_and_class() {
    let (files, scenario) = (Files::new(&[("a.bt", DEFEND), ("b.bt", DEFEND)]), Scenario::default());
    let session = files.session(&scenario);
    let [plain, colored] = [false, true].map(|has_color| picture(&session, 120, 40, has_color));
    let is_plain =
        |buffer: &Buffer| buffer.content.iter().all(|cell| [cell.fg, cell.bg] == [Color::Reset; 2]);
    assert!(is_plain(&plain) && !is_plain(&colored));
    let field: String = text(&plain).lines().filter_map(|row| row.split('│').nth(1)).collect();
    assert_eq!(
        ["S", "A", "M", "s", "a", "m", "[S]"].map(|mark| field.matches(mark).count()),
        [10, 10, 10, 10, 10, 10, 1]
    );
}

#[test]
fn any_window_and_any_field_can_be_drawn() {
    let files = Files::new(&[("a.bt", FUZZY), ("b.bt", ATTACK)]);
    for (x, y, problem) in [(20.0, 20.0, None), (1000.0, 1.0, Some("error\nhere")), (1.0, 1000.0, None)] {
        let scenario = Scenario { field: Point { x, y }, ..Scenario::default() };
        let mut session = files.session(&scenario);
        session.sides[0].problem = problem.map(String::from);
        press(&mut session, ".");
        for width in [1, 2, 3, 4, 10, 49, 50, 51, 200] {
            for height in [1, 2, 3, 4, 5, 6, 15, 17, 18, 19, 60] {
                assert!(
                    text(&picture(&session, width, height, true)).starts_with('p'),
                    "{width} by {height}"
                );
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn control_characters_are_shown_escaped() {
    let tree = "tree main { wait until \"\u{9b}\" == \"\" }";
    let files = [("\x1b[2J.bt", tree), ("b.bt", DEFEND)];
    let (files, scenario) = (Files::new(&files), Scenario::default());
    let mut session = files.session(&scenario);
    press(&mut session, ".");
    files.save(&mut session, "b.bt", "tree main { nothing } // \x07", r"// \u{7}");
    let shown = screen(&session);
    assert!(shown.contains(r"\u{1b}[2J.bt") && shown.contains(r#"until "\u{9b}""#), "{shown}");
}
