//! What requests and notifications carry.

use lsp_server::ErrorCode;
use lsp_types::{Position, Range, Uri};
use serde::Deserialize;
use serde_json::Value;

use super::{Refusal, uri};

/// The fields that we read, of every method. One type compiles faster than one a method, and asks for no more
/// than is needed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    pub text_document: Option<Item>,
    pub position: Option<Position>,
    pub range: Option<Range>,
    pub new_name: Option<String>,
    pub context: Option<Context>,
    pub content_changes: Option<Vec<Item>>,
    pub event: Option<FolderChanges>,
    pub root_uri: Option<String>,
    pub workspace_folders: Option<Vec<Item>>,
}

/// A document, its new text, or a folder.
#[derive(Deserialize)]
pub struct Item {
    uri: Option<String>,
    pub text: Option<String>,
    pub version: Option<i32>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Context {
    pub only: Option<Vec<String>>,
    pub include_declaration: Option<bool>,
}

#[derive(Deserialize)]
pub struct FolderChanges {
    pub added: Option<Vec<Item>>,
    pub removed: Option<Vec<Item>>,
}

impl Params {
    pub fn read(params: &Value) -> Result<Params, Refusal> {
        Params::deserialize(params).map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))
    }

    pub fn document(&self) -> Result<&Item, Refusal> {
        required(self.text_document.as_ref(), "textDocument")
    }
}

impl Item {
    pub fn uri(&self) -> Result<Uri, Refusal> {
        let text = required(self.uri.as_ref(), "uri")?;
        uri::parse(text).ok_or_else(|| Refusal(ErrorCode::InvalidParams, format!("`{text}` is not a URI")))
    }
}

pub fn required<T>(field: Option<T>, name: &str) -> Result<T, Refusal> {
    field.ok_or_else(|| Refusal(ErrorCode::InvalidParams, format!("`{name}` is missing")))
}
