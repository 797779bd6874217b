//! `--sweep`: one tree for each value of a setting.

use super::values::{self, Request, Values, is_number, require_few};
use crate::base::arithmetic::Word;
use crate::base::words::{all_of, nearest};
use crate::battle::leaves::Tree;
use crate::cli::fighter::{self, Fighter};
use crate::cli::settings::Settings;
use crate::cli::{Console, Stop, load_to_run};
use crate::front::ir::{Program, Setting, Type};

pub struct Sweep {
    pub name: String,
    pub ty: Type,
    /// The value that it has without the sweep, as a file writes it.
    pub current: String,
    /// Numbers rise, and other values are in the order given.
    pub variants: Vec<Variant>,
}

pub struct Variant {
    pub value: Word,
    /// As a file writes it.
    pub shown: String,
    pub tree: Tree,
}

impl Sweep {
    /// `program` is the fighter's, as it is without the sweep.
    pub fn new(
        request: &Request,
        step: Option<&str>,
        (fighter, settings): (&Fighter, &Settings),
        program: &Program,
        console: &mut Console,
    ) -> Result<Sweep, Stop> {
        let (name, setting) = (&request.name, setting_named(program, &request.name)?);
        if settings.values.iter().any(|(set, _)| set == name) {
            return Err(Stop::Usage(format!(
                "`--set` and `--sweep` both give `{name}`; leave one of them out"
            )));
        }
        let mut variant = |text: &str| {
            let programs = fighter.programs(settings).set(name, text);
            let Some(loaded) = load_to_run(&programs, &fighter.path, console)? else {
                console.remark(&format!("note: `--sweep` tried `{name} = {text}`"))?;
                return Err(Stop::Rejected);
            };
            let value = setting_named(&loaded.ir, name)?.value;
            let shown = loaded.ir.show_value(value, setting.ty);
            Ok(Variant { value, shown, tree: fighter::link(&loaded, console)? })
        };

        let ty = setting.ty;
        let ends = match &request.values {
            Values::Between(_) if !is_number(ty) => {
                let advice = format!("list its values, as in `--sweep {name}=A,B`");
                return Err(Stop::Usage(format!(
                    "`{name}` is {}, which has no range; {advice}",
                    program.a_type(ty)
                )));
            }
            Values::Between([low, high]) => Some([variant(low)?.value, variant(high)?.value]),
            Values::All => setting.range,
            Values::Listed(_) => None,
        };
        let show =
            |values: Vec<Word>| values.into_iter().map(|value| program.show_value(value, ty)).collect();
        let texts: Vec<String> = match (ends, &request.values) {
            (Some(ends), _) => show(values::between(program, ty, ends, step)?),
            (None, Values::Listed(texts)) => texts.clone(),
            (None, _) => show(values::members(program, setting)?),
        };
        if step.is_some() && ends.is_none() {
            return Err(Stop::Usage(format!("`--step` needs a range, and this sweep of `{name}` has none")));
        }
        require_few(texts.len())?;

        let mut variants: Vec<Variant> = Vec::new();
        for text in &texts {
            let variant = variant(text)?;
            if variants.iter().all(|earlier| earlier.shown != variant.shown) {
                variants.push(variant);
            }
        }
        if is_number(ty) {
            variants.sort_by(|a, b| ty.number(a.value).total_cmp(&ty.number(b.value)));
        }
        Ok(Sweep { name: name.clone(), ty, current: program.show_value(setting.value, ty), variants })
    }
}

fn setting_named<'a>(program: &'a Program, name: &str) -> Result<&'a Setting, Stop> {
    if let Some(id) = program.find(&program.settings, name, |setting| &setting.name) {
        return Ok(&program.settings[id]);
    }
    let names = || program.settings.iter().map(|(_, setting)| setting.name.text.as_str());
    let advice = match nearest(name, names()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if names().next().is_none() => format!("declare it, as in `setting {name} = 8.0 in 2 .. 20`"),
        None => format!("it has {}", all_of(names())),
    };
    Err(Stop::Usage(format!(
        "`{}` has no setting named `{name}` to sweep; {advice}",
        program.sources.file(0).name
    )))
}
