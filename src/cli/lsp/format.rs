//! Formatting, as `btc fmt` does it.

use serde_json::{Value, json};

use super::workspace::Workspace;
use super::{Answer, position};
use crate::base::source::Span;

/// A text that does not parse is left as it is; its diagnostics say why.
pub fn format(workspace: &Workspace, params: &Value) -> Answer {
    let sources = &workspace.asked(params)?.index.sources;
    let old = &sources.file(0).text;
    let whole = position::range(sources, Span::new(0, 0..old.len()));
    let new = crate::tools::format::format(old).ok().filter(|new| new != old);
    Ok(new.into_iter().map(|new| json!({ "range": whole, "newText": new })).collect())
}
