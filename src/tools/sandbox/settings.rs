//! What the controls are set to. All goes by name, so it lasts through edits.

use std::collections::HashMap;

use super::lexicon::Lexicon;
use super::value;
use crate::base::Status;
use crate::front::ir::{Leaf, Local, Named, Program, Role, Type};
use crate::host::leaves::Plain;

#[derive(Clone, Default)]
pub struct Settings {
    /// One value, or a list's elements, by [`Field::key`].
    pub values: HashMap<String, Vec<String>>,
    /// An action with none waits to be answered.
    pub rules: HashMap<String, Rule>,
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub ending: Status,
    /// In nanoseconds from the action's start.
    pub after: i64,
}

/// What one control sets.
#[derive(Clone)]
pub struct Field<'a> {
    /// `health`, `near(Place(1))` or `heard.at`
    pub key: String,
    pub label: String,
    pub ty: Type,
    /// The key whose value it has until it is set.
    pub follows: Option<&'a str>,
    /// It is an event's or an answer's, which is mostly about something rather than `none`.
    is_part: bool,
}

impl<'a> Field<'a> {
    pub fn input(name: &Named, ty: Type) -> Field<'a> {
        Field { key: name.text.clone(), label: name.text.clone(), ty, follows: None, is_part: false }
    }

    /// An input, for these arguments alone.
    pub fn question(name: &'a Named, call: String, ty: Type) -> Field<'a> {
        Field { label: call.clone(), key: call, ty, follows: Some(&name.text), is_part: false }
    }

    pub fn part(owner: &Named, local: &Local) -> Field<'a> {
        let (key, label) = (format!("{owner}.{}", local.name), local.name.text.clone());
        Field { key, label, ty: local.ty, follows: None, is_part: true }
    }

    /// An action's `out` parameters, each with its place.
    pub fn outputs(action: &Leaf) -> Vec<(usize, Field<'a>)> {
        let outs = action.parameters.iter().enumerate().filter(|(_, local)| local.role == Role::Out);
        outs.map(|(place, local)| (place, Field::part(&action.name, local))).collect()
    }

    /// Its type, or that of its elements.
    pub fn single(&self) -> Type {
        self.ty.element().unwrap_or(self.ty)
    }
}

impl Settings {
    /// What an edit has made unfit for its type counts as not set.
    fn own(&self, program: &Program, key: &str, ty: Type) -> Option<&[String]> {
        let texts = self.values.get(key)?;
        let fits = |text: &String| value::read(program, ty.element().unwrap_or(ty), text).is_ok();
        ((ty.is_list() || texts.len() == 1) && texts.iter().all(fits)).then_some(texts)
    }

    pub fn texts<'s>(&'s self, program: &'s Program, field: &Field) -> Vec<&'s str> {
        let own = |key| self.own(program, key, field.ty);
        match (own(&field.key).or_else(|| own(field.follows?)), field.ty) {
            (Some(texts), _) => texts.iter().map(String::as_str).collect(),
            (None, Type::List(_)) => Vec::new(),
            (None, Type::Host(_)) if field.is_part => vec!["1"],
            (None, ty) => vec![value::zero(program, ty)],
        }
    }

    pub fn plain<'s>(&'s self, program: &'s Program, field: &Field) -> Vec<Plain<'s>> {
        let texts = self.texts(program, field).into_iter();
        texts.flat_map(|text| value::read(program, field.single(), text)).collect()
    }

    /// As a test writes it.
    pub fn literal(&self, program: &Lexicon, field: &Field) -> String {
        let values = self.plain(program, field);
        let literals =
            Vec::from_iter(values.iter().filter_map(|it| value::literal(program, field.single(), it)));
        if field.ty.is_list() { format!("[{}]", literals.join(", ")) } else { literals.concat() }
    }
}
