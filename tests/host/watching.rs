//! `Watcher`, while folders come and go.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use btlang::Watcher;

struct Scene {
    folder: tempfile::TempDir,
    watcher: Watcher,
}

impl Scene {
    fn new(files: &[&str], watched: &str) -> Scene {
        let mut scene = Scene { folder: tempfile::tempdir().unwrap(), watcher: Watcher::new().unwrap() };
        for file in files {
            scene.write(file);
        }
        scene.watcher.watch([scene.path(watched)]).unwrap();
        scene
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), "action eat").unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    fn changes_within(&mut self, time: Duration) -> bool {
        let start = Instant::now();
        while start.elapsed() < time {
            if self.watcher.take_change() {
                return true;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        false
    }

    /// Waits for a change, and then takes its echoes, so that they do not pass for the next one.
    #[track_caller]
    fn hears(&mut self) {
        assert!(self.changes_within(Duration::from_secs(60)), "no change was seen");
        for _ in 0..10 {
            if !self.changes_within(Duration::from_millis(400)) {
                return;
            }
        }
        panic!("the changes never end");
    }
}

#[test]
fn a_folder_that_is_deleted_and_made_again_is_still_watched() {
    for watched in ["game/ai/a.bt", "game/ai"] {
        let mut scene = Scene::new(&["game/ai/a.bt"], watched);
        for waits_between in [false, true] {
            fs::remove_dir_all(scene.path("game")).unwrap();
            if waits_between {
                scene.hears();
            }
            scene.write("game/ai/a.bt");
            scene.hears();
            scene.write("game/ai/a.bt");
            scene.hears();
        }
    }
}

#[test]
fn a_folder_above_may_be_swapped_for_another() {
    for watched in ["game/ai/a.bt", "game/ai"] {
        let mut scene = Scene::new(&["game/ai/a.bt", "new/ai/a.bt"], watched);
        scene.rename("game", "old");
        scene.rename("new", "game");
        scene.hears();
        scene.write("game/ai/a.bt");
        scene.hears();
    }
}

#[test]
fn a_subfolder_of_any_name_may_move_out_and_in() {
    for name in ["ai", ".ai", "v1.2", ".ai.old"] {
        let (inside, file) = (format!("game/{name}"), format!("game/{name}/deep/a.bt"));
        let mut scene = Scene::new(&[&file], "game");
        for _ in 0..2 {
            scene.rename(&inside, "away");
            scene.hears();
            scene.rename("away", &inside);
            scene.hears();
        }
        scene.write(&file);
        scene.hears();
    }
}

#[test]
fn a_file_or_a_folder_may_come_later() {
    for watched in [".game/ai/a.bt", ".game/ai", ".game"] {
        let mut scene = Scene::new(&[], watched);
        for _ in 0..2 {
            scene.write(".game/ai/a.bt");
            scene.hears();
        }
    }
}

#[test]
fn other_files_are_no_change() {
    let mut scene = Scene::new(&["game/a.bt", "game/notes"], "game");
    scene.write("game/log.txt");
    scene.rename("game/notes", "notes");
    fs::read(scene.path("game/a.bt")).unwrap();
    assert!(!scene.changes_within(Duration::from_millis(400)));
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_to_wherever_it_leads_now() {
    for (watched, first, second) in [("link/a.bt", "one", "two"), ("link", "one/a.bt", "two/a.bt")] {
        let mut scene = Scene::new(&["one/a.bt", "two/a.bt"], "one/other.bt");
        std::os::unix::fs::symlink(first, scene.path("link")).unwrap();
        scene.watcher.watch([scene.path(watched)]).unwrap();
        scene.write("one/a.bt");
        scene.hears();
        std::os::unix::fs::symlink(second, scene.path("next")).unwrap();
        scene.rename("next", "link");
        scene.hears();
        scene.write("two/a.bt");
        scene.hears();
    }
}
