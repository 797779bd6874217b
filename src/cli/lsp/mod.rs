//! `btc lsp`: the protocol's life cycle, and which module answers what.

mod complete;
mod diagnostics;
mod format;
mod highlight;
mod manual;
mod names;
mod position;
mod rename;
mod transport;
mod uri;
mod workspace;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::Stop;
use workspace::Workspace;

/// Serves an editor, on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example, as the command in an editor's settings:\n  btc lsp")]
pub struct Lsp {
    /// Some editors pass this
    #[arg(long, hide = true)]
    stdio: bool,
}

/// Stands in for a buffer that cannot be decoded, and gets it the `encoding` error.
const NOT_UNICODE: &[u8] = b"\xff";

/// Why a request has no result.
struct Refusal(ErrorCode, String);

type Answer = Result<Value, Refusal>;

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

#[derive(Default)]
struct Server {
    stage: Stage,
    workspace: Workspace,
    published: diagnostics::Published,
    /// What the editor said that it can do.
    capabilities: Value,
}

impl Lsp {
    pub fn run(&self) -> Result<(), Stop> {
        let mut server = Server::default();
        match server.serve() {
            // An editor that stops reading has left, like one that stops writing.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Stop::Io(error)),
            _ if server.stage == Stage::ShutDown => Ok(()),
            _ => Err(Stop::Rejected),
        }
    }
}

impl Server {
    fn serve(&mut self) -> io::Result<()> {
        let messages = transport::listen();
        loop {
            // Keystrokes that have piled up are checked once.
            let mut next = messages.try_recv().ok();
            if next.is_none() {
                self.publish()?;
                next = messages.recv().ok();
            }
            match next {
                None => break,
                Some(Ok(Message::Notification(notice))) if notice.method == "exit" => break,
                Some(Ok(Message::Notification(notice))) if notice.method == "initialized" => {
                    self.ask_for_file_changes()?;
                }
                Some(Ok(Message::Notification(notice))) => {
                    if let Err(Refusal(_, reason)) = guarded(|| self.hear(&notice)) {
                        log(&format!("ignored `{}`: {reason}", notice.method))?;
                    }
                }
                Some(Ok(Message::Request(request))) => {
                    self.publish()?;
                    let response = match guarded(|| self.answer(&request)) {
                        Ok(result) => Response::new_ok(request.id, result),
                        Err(Refusal(code, reason)) => Response::new_err(request.id, code as i32, reason),
                    };
                    transport::send(response)?;
                }
                Some(Ok(Message::Response(_))) => {}
                Some(Err(malformed)) => match malformed.edited() {
                    // An edit worked out from the old text would destroy the new.
                    Some(uri) => self.workspace.edit(uri, NOT_UNICODE),
                    None => malformed.refuse()?,
                },
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: &Request) -> Answer {
        let (params, workspace) = (&request.params, &self.workspace);
        let refuse = |code, reason: &str| Err(Refusal(code, reason.to_owned()));
        match (self.stage, request.method.as_str()) {
            (Stage::Starting, "initialize") => Ok(self.initialize(params)),
            (Stage::Starting, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Stage::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has been shut down"),
            (_, "initialize") => refuse(ErrorCode::InvalidRequest, "the server is initialized already"),
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/codeAction") => diagnostics::fixes(workspace, params),
            (_, "textDocument/completion") => {
                let takes_snippets = self.can("/textDocument/completion/completionItem/snippetSupport");
                complete::complete(workspace, params, takes_snippets)
            }
            (_, "textDocument/definition") => names::definition(workspace, params),
            (_, "textDocument/documentHighlight") => names::occurrences(workspace, params),
            (_, "textDocument/documentSymbol") => names::outline(workspace, params),
            (_, "textDocument/formatting") => format::format(workspace, params),
            (_, "textDocument/hover") => names::hover(workspace, params),
            (_, "textDocument/prepareRename") => rename::prepare(workspace, params),
            (_, "textDocument/references") => rename::references(workspace, params),
            (_, "textDocument/rename") => rename::rename(workspace, params),
            (_, "textDocument/semanticTokens/full") => highlight::highlight(workspace, params),
            (_, method) => refuse(ErrorCode::MethodNotFound, &format!("there is no method `{method}`")),
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.stage = Stage::Serving;
        self.capabilities = params["capabilities"].clone();
        let root = params["rootUri"].as_str().map(workspace::path_of);
        self.workspace.folders = folders(&params["workspaceFolders"]).chain(root).collect();
        let rename = match self.can("/textDocument/rename/prepareSupport") {
            true => json!({ "prepareProvider": true }),
            false => json!(true),
        };
        json!({
            "serverInfo": { "name": "btc", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "completionProvider": { "triggerCharacters": ["."] },
                "definitionProvider": true,
                "documentFormattingProvider": true,
                "documentHighlightProvider": true,
                "documentSymbolProvider": true,
                "hoverProvider": true,
                "referencesProvider": true,
                "renameProvider": rename,
                "semanticTokensProvider": {
                    "legend": { "tokenTypes": highlight::TYPES, "tokenModifiers": [] },
                    "full": true,
                },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    fn can(&self, capability: &str) -> bool {
        self.capabilities.pointer(capability).is_some_and(|it| it == true)
    }

    /// An import may change outside the editor: by a checkout, or a game that writes its declarations.
    fn ask_for_file_changes(&self) -> io::Result<()> {
        if !self.can("/workspace/didChangeWatchedFiles/dynamicRegistration") {
            return Ok(());
        }
        let registration = json!({
            "id": "files",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": { "watchers": [{ "globPattern": "**/*.{bt,BT}" }] },
        });
        let params = json!({ "registrations": [registration] });
        transport::send(Request::new(0.into(), "client/registerCapability".into(), params))
    }

    fn hear(&mut self, notice: &Notification) -> Result<(), Refusal> {
        let (params, workspace) = (&notice.params, &mut self.workspace);
        let document = &params["textDocument"];
        let uri = || string(document, "uri");
        match notice.method.as_str() {
            _ if self.stage != Stage::Serving => {}
            "textDocument/didOpen" => workspace.edit(uri()?, string(document, "text")?.as_bytes()),
            "textDocument/didChange" => {
                for change in params["contentChanges"].as_array().into_iter().flatten() {
                    workspace.edit(uri()?, string(change, "text")?.as_bytes());
                }
            }
            "textDocument/didClose" => workspace.close(uri()?),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => workspace.forget(),
            "workspace/didChangeWorkspaceFolders" => {
                folders(&params["event"]["removed"]).for_each(|folder| _ = workspace.folders.remove(&folder));
                workspace.folders.extend(folders(&params["event"]["added"]));
            }
            _ => {}
        }
        Ok(())
    }

    fn publish(&mut self) -> io::Result<()> {
        if self.stage != Stage::Serving || !std::mem::take(&mut self.workspace.has_changed) {
            return Ok(());
        }
        match guarded(|| Ok(self.published.update(&self.workspace))) {
            Ok(news) => news.into_iter().try_for_each(|it| notify("textDocument/publishDiagnostics", it)),
            Err(Refusal(_, reason)) => log(&reason),
        }
    }
}

/// A fault in one piece of work does not end the server.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Refusal(ErrorCode::InternalError, "a fault in btc; its standard error has the details".into()))
    })
}

fn string<'a>(object: &'a Value, field: &str) -> Result<&'a str, Refusal> {
    object[field]
        .as_str()
        .ok_or_else(|| Refusal(ErrorCode::InvalidParams, format!("`{field}` must be a string")))
}

fn folders(list: &Value) -> impl Iterator<Item = PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|folder| folder["uri"].as_str()).map(workspace::path_of)
}

fn notify(method: &str, params: Value) -> io::Result<()> {
    transport::send(Notification::new(method.to_owned(), params))
}

fn log(message: &str) -> io::Result<()> {
    notify("window/logMessage", json!({ "type": 1, "message": message }))
}

/// Shown to the user. If it cannot be sent, neither can the answer that follows.
fn warn(message: &str) {
    _ = notify("window/showMessage", json!({ "type": 2, "message": message }));
}

#[test]
fn a_panic_is_an_internal_error() {
    let outcome: Answer = guarded(|| panic!("a fault"));
    assert!(matches!(outcome, Err(Refusal(ErrorCode::InternalError, _))));
}
