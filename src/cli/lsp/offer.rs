//! What the server tells an editor that it can do.

use lsp_types::{
    CodeActionKind, CodeActionOptions, CompletionOptions, ExecuteCommandOptions, InitializeResult, OneOf,
    RenameOptions, SemanticTokensFullOptions, SemanticTokensLegend, SemanticTokensOptions,
    ServerCapabilities, ServerInfo, TextDocumentSyncKind, TextDocumentSyncOptions,
    WorkspaceFoldersServerCapabilities, WorkspaceServerCapabilities,
};

use super::client::Client;
use super::{diagnostics, text};

pub fn offer(client: &Client) -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let token_types = text::legend(client).into_iter().map(|(_, name)| name).collect();
    let colors = SemanticTokensOptions {
        legend: SemanticTokensLegend { token_types, token_modifiers: Vec::new() },
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let completion = CompletionOptions { trigger_characters: Some(vec![".".into()]), ..Default::default() };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    let mut capabilities = ServerCapabilities {
        position_encoding: Some(client.unit.encoding()),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        definition_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        hover_provider: Some(true.into()),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(colors.into()),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        ..Default::default()
    };
    if client.prepares_renames {
        let options =
            RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
        capabilities.rename_provider = Some(OneOf::Right(options));
    }
    if client.takes_code_actions {
        let code_action_kinds = Some(vec![CodeActionKind::QUICKFIX]);
        capabilities.code_action_provider =
            Some(CodeActionOptions { code_action_kinds, ..Default::default() }.into());
    } else if client.applies_edits {
        let commands = vec![diagnostics::APPLY_FIX.into()];
        capabilities.code_action_provider = Some(true.into());
        capabilities.execute_command_provider =
            Some(ExecuteCommandOptions { commands, ..Default::default() });
    }
    let server_info =
        Some(ServerInfo { name: "btc".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
    InitializeResult { capabilities, server_info }
}
