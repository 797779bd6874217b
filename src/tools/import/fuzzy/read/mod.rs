//! Each format's text to a model.

mod fcl;
mod fcl_variables;
mod fis;
mod fis_rules;
mod fll;
mod formula;
mod sentence;
mod terms;

use super::model::{Model, Name};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::words::thousands;
use crate::front::load::disk::Fuzzy;
use crate::tools::import::notes::{Notes, cannot_import};
use crate::tools::import::piece::Piece;

/// A mistake in one rule is noted, and one in anything else ends the reading.
pub fn read(format: Fuzzy, notes: &mut Notes) -> Result<Model, Finding> {
    let model = match format {
        Fuzzy::Fis => fis::read(notes),
        Fuzzy::Fll => fll::read(notes),
        Fuzzy::Fcl => fcl::read(notes),
    }?;
    if model.outputs.iter().all(|output| output.variable.is_disabled) {
        return Err(cannot_import(model.name.span, "this model has no output"));
    }
    let too_many = |span, most: usize, things: &str| {
        let message = format!("this model has more than {} {things}", thousands(most as u64));
        Err(Finding::new(Code::Limit, span, message).help("split it into several"))
    };
    if let Some(extra) = model.inputs.get(limits::PARAMETERS) {
        return too_many(extra.name.span, limits::PARAMETERS, "inputs");
    }
    if let Some(extra) = model.outputs.get(limits::PARAMETERS) {
        return too_many(extra.variable.name.span, limits::PARAMETERS, "outputs");
    }
    if let Some(extra) = model.rules.get(limits::TABLE_RULES) {
        return too_many(extra.span, limits::TABLE_RULES, "rules");
    }
    Ok(model)
}

fn name(piece: Piece) -> Name {
    Name { text: piece.text.to_owned(), span: piece.span() }
}
