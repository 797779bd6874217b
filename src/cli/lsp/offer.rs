//! What the server tells an editor that it can do.

use lsp_types::{CodeActionKind, TextDocumentSyncKind};
use serde_json::{Value, json};

use super::client::Client;
use super::{diagnostics, text};

/// An `InitializeResult`. That type would have us compile a writer for every feature of the protocol.
pub fn offer(client: &Client) -> Value {
    let token_types: Vec<_> = text::legend(client).into_iter().map(|(_, name)| name).collect();
    let mut capabilities = json!({
        "positionEncoding": client.unit.encoding(),
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
        "completionProvider": { "triggerCharacters": ["."] },
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "hoverProvider": true,
        "referencesProvider": true,
        "renameProvider": true,
        "semanticTokensProvider": { "legend": { "tokenTypes": token_types, "tokenModifiers": [] }, "full": true },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    });
    if client.prepares_renames {
        capabilities["renameProvider"] = json!({ "prepareProvider": true });
    }
    if client.takes_code_actions {
        capabilities["codeActionProvider"] = json!({ "codeActionKinds": [CodeActionKind::QUICKFIX] });
    } else if client.applies_edits {
        capabilities["codeActionProvider"] = true.into();
        capabilities["executeCommandProvider"] = json!({ "commands": [diagnostics::APPLY_FIX] });
    }
    json!({ "capabilities": capabilities, "serverInfo": { "name": "btc", "version": env!("CARGO_PKG_VERSION") } })
}

#[test]
fn the_protocols_own_type_reads_every_field() {
    let able =
        json!({ "rename": { "prepareSupport": true }, "codeAction": { "codeActionLiteralSupport": {} } });
    for capabilities in [json!({ "textDocument": able }), json!({ "workspace": { "applyEdit": true } })] {
        let offered = offer(&Client::new(&capabilities));
        let typed: lsp_types::InitializeResult = serde_json::from_value(offered.clone()).unwrap();
        assert_eq!(json!(typed), offered);
    }
}
