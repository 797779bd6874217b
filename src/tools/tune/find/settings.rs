//! The knobs of settings.

use std::sync::Arc;

use super::Finder;
use crate::base::arithmetic::{Word, float, int};
use crate::base::source::Span;
use crate::front::ir::{Setting, Type};
use crate::front::syntax::ast::{DeclarationKind, Expr};
use crate::front::syntax::token::{Kind, Tokens};
use crate::tools::tune::knobs::{Knob, Number, Role, SPREADS_IN_A_RANGE};
use crate::tools::tune::template::{Piece, Style};

const SECOND: f64 = 1e9;

impl<'a> Finder<'a> {
    /// Those that the first file can `set`.
    pub(super) fn settings_with_ranges(&mut self) {
        let program = self.program;
        for (id, setting) in
            program.settings.iter().filter(|(_, it)| it.range.is_some_and(|[low, high]| low != high))
        {
            let is_visible = program.find(&program.settings, &setting.name.text, |it| &it.name) == Some(id);
            if is_visible && !self.is_the_hosts(setting) {
                self.setting(setting);
            }
        }
    }

    pub(super) fn setting_named(&mut self, name: &str) {
        let program = self.program;
        let setting = match program.require(&program.settings, "setting", name, |it| &it.name) {
            Ok(id) => &program.settings[id],
            Err(finding) => return self.mistakes.push(finding),
        };
        let Setting { name, ty, value, range, .. } = setting;
        let (why, help) = match (ty, range) {
            _ if self.found.knobs.parts.iter().any(|part| part.name == name.text) => return,
            _ if self.is_the_hosts(setting) => {
                ("the host sets it".to_owned(), "leave out that `set`".to_owned())
            }
            (_, Some([low, high])) if low == high => ("its range holds one value".into(), "widen it".into()),
            (Type::Bool | Type::Enum(_), _) | (_, Some(_)) => return self.setting(setting),
            (Type::Int | Type::Float | Type::Duration, None) => {
                let value = program.show_value(*value, *ty);
                let help =
                    format!("say which values make sense, as in `setting {name} = {value} in LEAST .. MOST`");
                ("it has no range".into(), help)
            }
            _ => (
                format!("it is {}", program.a_type(*ty)),
                "only a number, a duration, a `bool` or an enum can be".into(),
            ),
        };
        self.refuse(name.span, format!("`{name}` cannot be tuned, as {why}"), help);
    }

    fn is_the_hosts(&self, setting: &Setting) -> bool {
        self.program.sources.file(setting.written.file).is_the_hosts_set()
    }

    fn setting(&mut self, setting: &Setting) {
        let first = self.found.knobs.len();
        let piece = match setting.range {
            Some(range) => self.number_of(setting, range),
            None => {
                let words = self.members(setting.ty, self.text(setting.written));
                Piece::Word(self.found.knobs.add(setting.value as f64, Knob::Choice(words.len())), words)
            }
        };
        let span = if setting.written.file == 0 {
            self.found.template.add(
                setting.written.range(),
                first,
                vec![self.comments_in(setting.written), piece],
            );
            setting.written
        } else {
            self.set_line(setting, first, piece)
        };
        self.found.knobs.end_part(first, Role::Setting, setting.name.text.clone(), span);
    }

    fn number_of(&mut self, setting: &Setting, [low, high]: [Word; 2]) -> Piece {
        let literal = self.written_here(setting).and_then(|value| self.literal(value));
        let (style, factor) = match literal {
            Some(literal) => (literal.style, literal.factor()),
            None if setting.ty == Type::Duration => (Style { unit: "s", has_point: false }, SECOND),
            None => (Style { unit: "", has_point: setting.ty == Type::Float }, 1.0),
        };
        let [low, start, high] = [low, setting.value, high]
            .map(|word| if setting.ty == Type::Float { float(word) } else { int(word) as f64 / factor });
        let is_whole = setting.ty == Type::Int;
        // In halves, as a range can be wider than the greatest float.
        let spread = (high / 2.0 - low / 2.0) / (SPREADS_IN_A_RANGE / 2.0);
        let spread = if is_whole { spread.max(1.0) } else { spread };
        Piece::Number(
            self.found.knobs.add(start, Knob::Number(Number { low, high, spread, is_whole })),
            style,
        )
    }

    /// To go before the number that takes an expression's place.
    fn comments_in(&self, span: Span) -> Piece {
        let tokens = Tokens::new(0, self.text(span));
        let ending = |kind| if kind == Kind::LineComment { self.found.template.line_end() } else { " " };
        Piece::Text(
            tokens
                .comments
                .iter()
                .flat_map(|&comment| [tokens.text_of(comment), ending(comment.kind)])
                .collect(),
        )
    }

    fn written_here(&self, setting: &Setting) -> Option<&'a Expr> {
        let declared = self.syntax.declarations.iter().filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Setting { value, .. } => Some(value),
            _ => None,
        });
        declared
            .chain(self.syntax.sets.iter().map(|set| &set.value))
            .find(|value| value.span == setting.written)
    }

    /// Under the file's last `set`, or else its last import.
    fn set_line(&mut self, setting: &Setting, knob: usize, value: Piece) -> Span {
        let last_set = self.syntax.sets.last().map(|set| set.span);
        let above =
            last_set.or(self.syntax.imports.last().map(|import| import.target.span)).unwrap_or_default();
        let place = end_of_statement(&self.found.template.text, above.end as usize);
        let start = format!("{}set {} = ", self.found.template.line_end(), setting.name);
        self.found.template.add(place..place, knob, vec![Piece::Text(start), value]);
        Span::new(0, place..place)
    }

    /// Of a `bool` or an enum, with the enum's name if `written` has it.
    pub(super) fn members(&self, ty: Type, written: &str) -> Arc<[String]> {
        let Type::Enum(id) = ty else { return ["false", "true"].map(String::from).into() };
        let declared = &self.program.enums[id];
        let prefix = if written.contains('.') { format!("{}.", declared.name) } else { String::new() };
        declared.members.iter().map(|member| format!("{prefix}{member}")).collect()
    }
}

/// The end of the line, if no more than a comment is left on it.
fn end_of_statement(text: &str, end: usize) -> usize {
    let rest = text[end..].split(['\r', '\n']).next().unwrap_or_default();
    let left = rest.trim_start_matches([' ', '\t', ';']);
    if left.is_empty() || left.starts_with("//") { end + rest.len() } else { end }
}
