//! An element's attributes as ports.

use std::collections::HashSet;

use super::element::{Attribute, Element};
use super::script;
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::{excerpt, nearest, one_of};
use crate::tools::import::notes::cannot_import;
use crate::tools::import::xml::tree::{Expr, Given, Key, Port, Script, Status};
use crate::tools::import::xml::ty::{Type, integer, real, truth};

/// The library passes over attributes that begin with anything but a letter, such as Groot's.
pub fn is_port(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && !matches!(name, "ID" | "name")
}

pub fn given(port: &str, written: &str) -> Given {
    let trimmed = written.trim_matches(' ');
    let braced = trimmed.strip_prefix('$').unwrap_or(trimmed).strip_prefix('{');
    match braced.and_then(|rest| rest.strip_suffix('}')) {
        Some("=") => Given::Key(Key::new(port)),
        None if written == "=" => Given::Key(Key::new(port)),
        // The library would take these for keys too, and find none. Hosts read them as JSON or YAML.
        Some(name) if !name.is_empty() && !name.contains(['{', '"', '\'']) && !name.contains(": ") => {
            Given::Key(Key::new(name))
        }
        _ => Given::Text(written.to_owned()),
    }
}

pub fn given_ports(element: &Element) -> Vec<Port> {
    let attributes = element.attributes.iter().filter(|it| is_port(&it.name));
    attributes
        .map(|it| Port { name: it.name.clone(), value: given(&it.name, &it.value), span: it.span })
        .collect()
}

/// Where a bare word names a key too.
pub fn key(attribute: &Attribute) -> Result<Key, Finding> {
    match given(&attribute.name, &attribute.value) {
        Given::Key(key) => Ok(key),
        Given::Text(name) if name.trim().is_empty() => {
            Err(cannot_import(attribute.span, format!("`{}` must name a key", attribute.name)))
        }
        Given::Text(name) => Ok(Key::new(&name)),
    }
}

/// The ports of a built-in node.
pub struct Ports<'a> {
    pub element: &'a Element,
    pub id: &'a str,
    pub findings: &'a mut Vec<Finding>,
    asked: HashSet<String>,
}

impl<'a> Ports<'a> {
    pub fn new(element: &'a Element, id: &'a str, findings: &'a mut Vec<Finding>) -> Ports<'a> {
        Ports { element, id, findings, asked: HashSet::new() }
    }

    /// Groot saves one that is left out as empty.
    pub fn optional(&mut self, name: &str) -> Option<&'a Attribute> {
        self.written(name).filter(|attribute| !attribute.value.is_empty())
    }

    pub fn written(&mut self, name: &str) -> Option<&'a Attribute> {
        self.asked.insert(name.to_owned());
        self.element.attribute(name)
    }

    pub fn required(&mut self, name: &str) -> Result<&'a Attribute, Finding> {
        self.written(name).ok_or_else(|| {
            let finding = cannot_import(self.element.span, format!("`{}` needs the port `{name}`", self.id));
            match nearest(name, self.element.attributes.iter().map(|it| it.name.as_str())) {
                Some(near) => finding.help(format!("is `{near}` meant to be that?")),
                None => finding,
            }
        })
    }

    /// From a literal or a key, by the first of the port's names that is given.
    pub fn number(&mut self, names: &[&str], ty: Type, default: Option<Expr>) -> Result<Script, Finding> {
        let attribute = match (names.iter().find_map(|name| self.optional(name)), default) {
            (Some(attribute), _) => attribute,
            (None, Some(default)) => return Ok(Script::of(default, Some(ty), self.element.span)),
            (None, None) => self.required(names[0])?,
        };
        let value = match given(&attribute.name, &attribute.value) {
            Given::Key(key) => Some(Expr::Key(key)),
            Given::Text(text) if ty == Type::Float => real(&text).map(Expr::Float),
            // The library stops reading at the point.
            Given::Text(text) => integer(&text).or(real(&text).map(|number| number as i64)).map(Expr::Int),
        };
        let value = value.ok_or_else(|| self.bad_value(attribute, "a number or a `{key}`"))?;
        Ok(Script::of(value, Some(ty), attribute.span))
    }

    pub fn value(&mut self, name: &str) -> Result<Expr, Finding> {
        Ok(given(name, &self.required(name)?.value).into())
    }

    pub fn flag(&mut self, name: &str, default: bool) -> Result<bool, Finding> {
        let Some(attribute) = self.optional(name) else { return Ok(default) };
        truth(&attribute.value).ok_or_else(|| self.bad_value(attribute, "`true` or `false`"))
    }

    pub fn status(&mut self, name: &str, default: Status) -> Result<Status, Finding> {
        const WORDS: [&str; 4] = ["SUCCESS", "FAILURE", "RUNNING", "SKIPPED"];
        let Some(attribute) = self.optional(name) else { return Ok(default) };
        match WORDS.iter().position(|&word| word == attribute.value.trim()) {
            Some(place) => Ok([Status::Success, Status::Failure, Status::Running, Status::Skipped][place]),
            None => Err(self.bad_value(attribute, &one_of(WORDS))),
        }
    }

    pub fn script(&mut self, name: &str, is_test: bool) -> Result<Script, Finding> {
        let attribute = self.required(name)?;
        if let Given::Key(_) = given(name, &attribute.value) {
            return Err(cannot_import(
                attribute.span,
                "this script is read from a key, so it is not known until the tree runs",
            )
            .help("write the script here"));
        }
        script::parse(attribute, is_test, self.findings)
    }

    pub fn bad_value(&self, attribute: &Attribute, wanted: &str) -> Finding {
        let message = format!("`{}` must be {wanted}, not `{}`", attribute.name, excerpt(&attribute.value));
        cannot_import(attribute.span, message)
    }

    /// Warns of those that were never asked for.
    pub fn finish(self) {
        for attribute in &self.element.attributes {
            if is_port(&attribute.name) && !self.asked.contains(&attribute.name) {
                let message = format!(
                    "`{}` has no port `{}` here, so it is left out",
                    self.id,
                    excerpt(&attribute.name)
                );
                self.findings.push(Finding::new(Code::NotExact, attribute.span, message));
            }
        }
    }
}
