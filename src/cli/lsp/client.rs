//! What the editor says that it can do.

use lsp_types::{CompletionItemKind, DiagnosticTag, MarkupContent, MarkupKind, SymbolKind};
use serde_json::Value;

use super::position::Unit;
use super::to_json;
use crate::tools::editor::Explanation;

/// Picked out one by one: `ClientCapabilities` is slow to compile, and refuses an editor for one odd field.
#[derive(Default)]
pub struct Client {
    pub unit: Unit,
    pub applies_edits: bool,
    pub takes_code_actions: bool,
    pub takes_document_changes: bool,
    pub takes_diagnostic_versions: bool,
    pub takes_related_information: bool,
    pub takes_unnecessary_tag: bool,
    pub takes_nested_symbols: bool,
    pub takes_snippets: bool,
    pub prepares_renames: bool,
    pub watches_files: bool,
    pub hover_format: TextFormat,
    pub completion_format: TextFormat,
    completion_kinds: Vec<Value>,
    symbol_kinds: Vec<Value>,
    /// None listed means any.
    token_types: Vec<Value>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum TextFormat {
    #[default]
    Plain,
    Markdown,
}

impl Client {
    pub fn new(capabilities: &Value) -> Client {
        let at = |pointer: &str| capabilities.pointer(pointer).unwrap_or(&Value::Null);
        let can = |pointer: &str| at(pointer) == true;
        let list = |pointer: &str| at(pointer).as_array().cloned().unwrap_or_default();
        // In a list of formats or encodings, the first is the editor's favorite.
        let format =
            |pointer: &str| match list(pointer).iter().find(|&it| it == "markdown" || it == "plaintext") {
                Some(favorite) if favorite == "markdown" => TextFormat::Markdown,
                _ => TextFormat::Plain,
            };
        let unit = |name: &Value| Unit::ALL.into_iter().find(|unit| name == unit.encoding().as_str());
        let tags = list("/textDocument/publishDiagnostics/tagSupport/valueSet");
        Client {
            unit: list("/general/positionEncodings").iter().find_map(unit).unwrap_or_default(),
            applies_edits: can("/workspace/applyEdit"),
            takes_code_actions: at("/textDocument/codeAction/codeActionLiteralSupport").is_object(),
            takes_document_changes: can("/workspace/workspaceEdit/documentChanges"),
            takes_diagnostic_versions: can("/textDocument/publishDiagnostics/versionSupport"),
            takes_related_information: can("/textDocument/publishDiagnostics/relatedInformation"),
            takes_unnecessary_tag: tags.contains(&to_json(DiagnosticTag::UNNECESSARY)),
            takes_nested_symbols: can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            takes_snippets: can("/textDocument/completion/completionItem/snippetSupport"),
            prepares_renames: can("/textDocument/rename/prepareSupport"),
            watches_files: can("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            hover_format: format("/textDocument/hover/contentFormat"),
            completion_format: format("/textDocument/completion/completionItem/documentationFormat"),
            completion_kinds: list("/textDocument/completion/completionItemKind/valueSet"),
            symbol_kinds: list("/textDocument/documentSymbol/symbolKind/valueSet"),
            token_types: list("/textDocument/semanticTokens/tokenTypes"),
        }
    }

    /// For a kind that came after the protocol's first version, which every editor has.
    pub fn completion_kind(
        &self,
        newer: CompletionItemKind,
        older: CompletionItemKind,
    ) -> CompletionItemKind {
        if self.completion_kinds.contains(&to_json(newer)) { newer } else { older }
    }

    /// As [`Client::completion_kind`].
    pub fn symbol_kind(&self, newer: SymbolKind, older: SymbolKind) -> SymbolKind {
        if self.symbol_kinds.contains(&to_json(newer)) { newer } else { older }
    }

    pub fn takes_token_type(&self, name: &str) -> bool {
        self.token_types.is_empty() || self.token_types.iter().any(|it| it == name)
    }
}

impl TextFormat {
    pub fn show(self, explanation: &Explanation) -> MarkupContent {
        match self {
            TextFormat::Plain => {
                MarkupContent { kind: MarkupKind::PlainText, value: explanation.plain_text() }
            }
            TextFormat::Markdown => {
                MarkupContent { kind: MarkupKind::Markdown, value: explanation.markdown() }
            }
        }
    }
}
