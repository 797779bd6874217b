//! Gives each class of each team its figures, from the four tables that can speak of it.

use toml::de::DeTable;

use super::super::point::Point;
use super::keys::{self, CLASSES, EVERYONE, TEAMS};
use super::read::Reader;
use super::values::Value;
use super::{Figures, Mistake, Scenario};

/// The tables that the file has for one class of one team. A later one outranks an earlier.
struct Layers<'a> {
    team: &'static str,
    class: &'static str,
    tables: Vec<&'a Value<'a>>,
}

/// For a file whose values are each right alone. Gives the mistakes that show only when they meet.
pub fn apply(document: &DeTable<'_>, scenario: &mut Scenario) -> Vec<Mistake> {
    let mut mistakes: Vec<Mistake> = Vec::new();
    for (side, team) in TEAMS.into_iter().enumerate() {
        for (index, class) in CLASSES.into_iter().enumerate() {
            let own = document.get(team).and_then(|table| table.get_ref().get(class));
            let tables = [document.get(EVERYONE), document.get(class), document.get(team), own];
            let layers = Layers { team, class, tables: tables.into_iter().flatten().collect() };
            let figures = &mut scenario.classes[side][index];
            for (name, mut slot) in keys::of_figures(figures) {
                for value in layers.values(name) {
                    mistakes.extend(Reader::default().fill(name, value, &mut slot).err());
                }
            }
            // What is said of everyone need not suit a class that stays at home.
            if scenario.teams[side][index] > 0 {
                mistakes.extend(layers.impossible_starts(figures, scenario.field));
            }
        }
    }
    mistakes.sort_by_key(|mistake| mistake.range.start);
    mistakes.dedup_by_key(|mistake| mistake.range.start);
    mistakes
}

impl Layers<'_> {
    fn values(&self, name: &'static str) -> impl Iterator<Item = &Value<'_>> {
        self.tables.iter().filter_map(move |table| table.get_ref().get(name))
    }

    fn impossible_starts(&self, figures: &Figures, field: Point) -> Vec<Mistake> {
        let (start, owner) = (figures.start, format!("{}.{}", self.team, self.class));
        let mut mistakes = Vec::new();
        for (name, ends, whole, whole_name, fault) in [
            ("start_x", start.x, field.x, "field.width".to_owned(), "is outside the field"),
            ("start_y", start.y, field.y, "field.height".to_owned(), "is outside the field"),
            ("start_health", start.health, figures.health, format!("{owner}.health"), "is above the maximum"),
            (
                "start_stamina",
                start.stamina,
                figures.stamina,
                format!("{owner}.stamina"),
                "is above the maximum",
            ),
        ] {
            let Some(value) = self.values(name).last() else { continue };
            let [least, most] = ends.map(|end| end.of(whole));
            let (fault, help) = if least.max(most) > whole {
                (fault, format!("write at most {whole}, or a percentage such as `\"100%\"`"))
            } else if least > most {
                ("is an empty range", format!("it goes from {least} down to {most}"))
            } else {
                continue;
            };
            let message = format!("`{name}` {fault}, as `{whole_name}` is {whole}");
            mistakes.push(Mistake::new(value.span(), message, Some(&help)));
        }
        mistakes
    }
}
