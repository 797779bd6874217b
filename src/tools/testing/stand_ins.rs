//! A host that has whatever leaves a program declares, and hands their calls to a [`Script`].

use std::collections::HashMap;
use std::sync::Arc;

use super::by_arguments::Argument;
use super::script::{Script, comparable};
use crate::base::arithmetic::{Word, float, int};
use crate::base::limits::HOST_VALUE_BYTES;
use crate::front::ir::{Local, Program, Role, Type};
use crate::host::Host;
use crate::host::leaves::{
    HostValues, Layout, LeafCall, LeafParameter, LeafType, Plain, UntypedHook, UntypedLeaf,
};

pub fn host(program: &Arc<Program>) -> Host<Script> {
    let (mut host, values) = (Host::<Script>::new(), Arc::new(Values::new(program)));
    // Made once, so that leaves share their members.
    let enums: Vec<LeafType> =
        program.enums.ids().filter_map(|id| LeafType::as_declared(program, Type::Enum(id))).collect();
    for (id, leaf) in program.leaves.iter() {
        let parameter = |local: &Local| LeafParameter {
            ty: as_declared(program, local.ty, &enums),
            is_out: local.role == Role::Out,
            is_optional: local.is_optional,
        };
        let parameters = leaf.parameters.iter().map(parameter).collect();
        let untyped = UntypedLeaf { heading: &leaf.name.text, doc: "", parameters };
        let (values, declared) = (values.clone(), leaf.parameters.clone());
        if let Some(element) = leaf.result.and_then(Type::element) {
            let list = move |script: &Script, call: &mut LeafCall| {
                let elements = script.read(id, &values.arguments(&declared, call));
                let given = call.give_list(elements.len(), |index| values.plain(elements[index], element));
                given.expect("a `given` has its input's type");
            };
            let element = as_declared(program, element, &enums);
            host.untyped_input(untyped, element, true, move |caller| caller.bind::<Script>(list.clone()));
        } else if let Some(result) = leaf.result {
            let input = move |script: &Script, call: &mut LeafCall| {
                let value = script.read(id, &values.arguments(&declared, call)).first().copied();
                call.give(values.plain(value.unwrap_or(0), result)).expect("a `given` has its input's type");
            };
            let result = as_declared(program, result, &enums);
            host.untyped_input(untyped, result, false, move |caller| caller.bind::<Script>(input.clone()));
        } else {
            let action = move |script: &mut Script, call: &mut LeafCall| {
                let answer =
                    script.act(id, call.site(), call.is_starting(), values.arguments(&declared, call));
                for (index, value) in answer.outputs {
                    call.set(index, values.plain(value, declared[index].ty))
                        .expect("an answer has its parameters' types");
                }
                answer.status
            };
            let on_halt: UntypedHook<Script> = Arc::new(move |script, _| script.halt(id));
            host.untyped_action(
                untyped,
                Default::default(),
                move |it| it.bind(action.clone()),
                Some(on_halt),
            );
        }
    }
    host
}

/// With every value of the type. A host value is a number, as in `Place(1)`.
fn as_declared(program: &Program, ty: Type, enums: &[LeafType]) -> LeafType {
    if let Type::Enum(id) = ty {
        return enums[id.index()].clone();
    }
    LeafType::as_declared(program, ty).unwrap_or_else(|| {
        LeafType::nullable(HostValues::foreign(program.type_name(ty).into(), Layout::of::<u32>(&[]), None))
    })
}

/// Turns the values that a test works out into plain ones, and back. Its strings are all literals.
struct Values {
    program: Arc<Program>,
    strings: HashMap<String, Word>,
}

impl Values {
    fn new(program: &Arc<Program>) -> Values {
        Values { program: program.clone(), strings: program.strings.iter().cloned().zip(0..).collect() }
    }

    fn plain(&self, word: Word, ty: Type) -> Plain<'_> {
        match ty {
            Type::Bool => Plain::Bool(word != 0),
            Type::Int => Plain::Int(int(word)),
            Type::Float => Plain::Float(float(word)),
            Type::Duration => Plain::Duration(int(word)),
            Type::Enum(_) => Plain::Member(word as usize),
            Type::Host(_) if word == 0 => Plain::Host(None),
            Type::Host(_) => {
                let mut bytes = [0; HOST_VALUE_BYTES];
                bytes[..4].copy_from_slice(&(word as u32).to_le_bytes());
                Plain::Host(Some(bytes))
            }
            Type::String => Plain::String(self.program.strings[word as usize].as_str().into()),
            Type::List(_) | Type::Tree | Type::Error => unreachable!("no leaf gives {ty:?}"),
        }
    }

    /// Without those that are `out`.
    fn arguments(&self, parameters: &[Local], call: &LeafCall) -> Vec<Argument> {
        let visible = parameters.iter().enumerate().filter(|(_, parameter)| parameter.role != Role::Out);
        visible.map(|(index, it)| Some(comparable(self.word(call.argument(index))?, it.ty))).collect()
    }

    fn word(&self, value: Plain) -> Argument {
        Some(match value {
            Plain::Bool(value) => value.into(),
            Plain::Int(value) | Plain::Duration(value) => value as Word,
            Plain::Float(value) => value.to_bits(),
            Plain::String(text) => self.strings[&*text],
            Plain::Member(place) => place as Word,
            Plain::Host(None) => 0,
            Plain::Host(Some([a, b, c, d, ..])) => Word::from_le_bytes([a, b, c, d, 1, 0, 0, 0]),
            Plain::Absent => return None,
            Plain::Object(_) => unreachable!("no stand-in takes {value:?}"),
        })
    }
}
