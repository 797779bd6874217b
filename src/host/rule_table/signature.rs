//! Holds a host's types against a table's.

use std::sync::Arc;

use super::arguments::Column;
use crate::base::diagnostic::Finding;
use crate::base::edges::Edges;
use crate::base::fuzzy::Input;
use crate::base::words::{count, one_of};
use crate::front::ir::{Id, Local, Program, Table};
use crate::host::leaves::{Codec, Codecs, LeafType, link_error};

/// Of several results, the name must pick one.
pub fn find(program: &Program, name: &str) -> Result<Id<Table>, Finding> {
    let results = program.results_named(name)?;
    if results.len() > 1 {
        let finding =
            link_error(program.tables[results[0]].name.span, format!("`{name}` has several results"));
        let picks = one_of(results.iter().map(|&id| program.tables[id].title()));
        return Err(finding.help(format!("ask for one of them: {picks}")));
    }
    Ok(results[0])
}

/// How its arguments and its result cross.
pub fn fit(
    program: &Arc<Program>,
    name: &str,
    table: &Table,
    parameters: &[LeafType],
    result: &LeafType,
) -> Result<(Arc<[Column]>, Codec), Finding> {
    let differs = |how: String| {
        link_error(table.name.span, format!("`{name}` does not match the host's handle: {how}"))
    };
    if table.parameters.len() != parameters.len() {
        return Err(differs(format!("the host's takes {}", count(parameters.len(), "argument"))));
    }
    let codecs = Codecs::new(program);
    let column = |((declared, input), hosts): ((&Local, &Input), &LeafType)| {
        let codec = codecs
            .between(declared.ty, hosts)
            .map_err(|how| differs(format!("`{}` {how}", declared.name)))?;
        Ok(Column { codec, edges: Edges::of(input) })
    };
    let declared = table.parameters.iter().zip(&table.rule_base.inputs);
    let columns = declared.zip(parameters).map(column).collect::<Result<_, Finding>>()?;
    Ok((columns, codecs.between(table.result, result).map_err(|how| differs(format!("its result {how}")))?))
}
