//! Which top-level variable of one program is which of another.

use std::collections::{HashMap, HashSet};

use crate::host::behavior::Compiled;
use crate::host::migrate::files;
use crate::host::migrate::state::{Description, VariableName};

/// The new variables of one name, by their files.
type Namesakes<'a> = HashMap<&'a str, usize>;

/// By name, and by the surest sign that its file is the same.
pub fn variables(old: &Description, new: &Compiled) -> Vec<Option<usize>> {
    let description = &new.identities().description;
    let origins = old.origin.as_ref().zip(description.origin.as_ref());
    let old_variables: HashSet<(&str, &str)> =
        old.variables.iter().map(|it| (&*it.name, &*it.file)).collect();
    let mut unpaired: HashMap<&str, Namesakes> = HashMap::new();
    for (index, VariableName { name, file }) in description.variables.iter().enumerate() {
        unpaired.entry(name).or_default().insert(file, index);
    }
    let mut pairs = vec![None; old.variables.len()];
    // `file_of` picks among the files that still have a variable of that name to pair.
    let mut pair_by = |file_of: &dyn Fn(&VariableName, &Namesakes) -> Option<String>| {
        for (variable, pair) in old.variables.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            let Some(namesakes) = unpaired.get_mut(&*variable.name) else { continue };
            *pair = file_of(variable, namesakes).and_then(|file| namesakes.remove(&*file));
        }
    };
    // If the first file has moved, the way from it to one that has not is another now.
    if let Some((from, to)) = origins
        && from.kind != to.kind
        && files::was_renamed(&new.program, &from.kind, &to.kind)
    {
        pair_by(&|variable, namesakes| {
            let path = files::beside(&from.kind, &variable.file);
            only(namesakes, |file| files::beside(&to.kind, file) == path)
        });
    }
    // A renamed file's old name may be in use again. But a save from after the rename has the new one too.
    if !new.program.renamed.is_empty() {
        pair_by(&|variable, namesakes| {
            only(namesakes, |file| {
                !old_variables.contains(&(&*variable.name, file))
                    && files::was_renamed(&new.program, &variable.file, file)
            })
        });
    }
    pair_by(&|variable, _| Some(variable.file.clone()));
    if let Some((from, to)) = origins {
        pair_by(&|variable, _| (variable.file == from.first_file).then(|| to.first_file.clone()));
    }
    pairs
}

fn only(files: &Namesakes, fits: impl Fn(&str) -> bool) -> Option<String> {
    let mut fitting = files.keys().filter(|file| fits(file));
    match (fitting.next(), fitting.next()) {
        (Some(&file), None) => Some(file.to_owned()),
        _ => None,
    }
}
