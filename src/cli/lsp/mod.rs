//! `btc lsp`: the protocol's life cycle, and which module answers what.
//!
//! The answers themselves come from [`crate::tools::editor`].

mod client;
mod diagnostics;
mod disk;
mod modules;
mod names;
mod offer;
mod params;
mod position;
mod rename;
mod text;
mod transport;
mod uri;
mod view;
mod workspace;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{LogMessageParams, MessageType, Registration, RegistrationParams, ShowMessageParams};
use serde::Serialize;
use serde_json::{Value, json};

use super::Stop;
use client::Client;
use params::{Item, Params, required};
use view::Question;
use workspace::{Buffer, Workspace, path_of};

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

/// JSON as text, since a large answer takes many times its size as a `Value`.
type Answer = Result<String, Refusal>;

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
    client: Client,
    /// How many the server has sent.
    requests: i32,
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
                if self.workspace.has_changed {
                    self.workspace.refresh();
                }
                self.publish()?;
                next = messages.recv().ok();
            }
            match next {
                None => break,
                Some(Ok(Message::Notification(notice))) if notice.method == told::Exit::METHOD => break,
                Some(Ok(Message::Notification(notice))) if notice.method == told::Initialized::METHOD => {
                    self.ask_for_file_changes()?;
                }
                Some(Ok(Message::Notification(notice))) => {
                    if let Err(Refusal(_, reason)) = guarded(|| self.hear(&notice)) {
                        log(format!("ignored `{}`: {reason}", notice.method))?;
                    }
                }
                Some(Ok(Message::Request(request))) => {
                    self.workspace.refresh();
                    self.publish()?;
                    match guarded(|| self.answer(&request)) {
                        Ok(result) => transport::respond(&request.id, &result)?,
                        Err(Refusal(code, reason)) => {
                            transport::send(Response::new_err(request.id, code as i32, reason))?
                        }
                    }
                }
                Some(Ok(Message::Response(_))) => {}
                Some(Err(malformed)) => match malformed.edited().and_then(uri::parse) {
                    // An edit worked out from the old text would destroy the new.
                    Some(uri) => self.workspace.edit(Buffer { uri, text: NOT_UNICODE.into(), version: None }),
                    None => malformed.refuse()?,
                },
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: &Request) -> Answer {
        let refuse = |code, reason: &str| Err(Refusal(code, reason.to_owned()));
        let answer = match (self.stage, request.method.as_str()) {
            (Stage::Starting, asked::Initialize::METHOD) => return self.initialize(&request.params),
            (Stage::Starting, _) => {
                return refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first");
            }
            (Stage::ShutDown, _) => {
                return refuse(ErrorCode::InvalidRequest, "the server has been shut down");
            }
            (_, asked::Initialize::METHOD) => {
                return refuse(ErrorCode::InvalidRequest, "the server is initialized already");
            }
            (_, asked::Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                return reply(());
            }
            (_, asked::ExecuteCommand::METHOD) => return self.apply_fix(&request.params),
            (_, asked::CodeActionRequest::METHOD) => diagnostics::fixes,
            (_, asked::Completion::METHOD) => text::complete,
            (_, asked::GotoDefinition::METHOD) => names::definition,
            (_, asked::DocumentHighlightRequest::METHOD) => names::occurrences,
            (_, asked::DocumentSymbolRequest::METHOD) => names::outline,
            (_, asked::Formatting::METHOD) => text::format,
            (_, asked::HoverRequest::METHOD) => names::hover,
            (_, asked::PrepareRenameRequest::METHOD) => rename::prepare,
            (_, asked::References::METHOD) => rename::references,
            (_, asked::Rename::METHOD) => rename::rename,
            (_, asked::SemanticTokensFullRequest::METHOD) => text::highlight,
            (_, method) => {
                return refuse(ErrorCode::MethodNotFound, &format!("there is no method `{method}`"));
            }
        };
        let params = Params::read(&request.params)?;
        answer(&Question::new(&self.workspace, &self.client, &params.document()?.uri()?, &params))
    }

    fn initialize(&mut self, params: &Value) -> Answer {
        self.client = Client::new(&params["capabilities"]);
        let Params { root_uri, workspace_folders, .. } = Params::read(params)?;
        let root = root_uri.as_deref().and_then(uri::parse).map(|root| path_of(&root));
        self.workspace.folders = folders(workspace_folders).chain(root).collect();
        self.stage = Stage::Serving;
        reply(offer::offer(&self.client))
    }

    /// An import may change outside the editor: by a checkout, or a game that writes its declarations.
    fn ask_for_file_changes(&mut self) -> io::Result<()> {
        if !self.client.watches_files {
            return Ok(());
        }
        let registrations = vec![Registration {
            id: "files".into(),
            method: told::DidChangeWatchedFiles::METHOD.into(),
            register_options: Some(json!({ "watchers": [{ "globPattern": "**/*.[bB][tT]" }] })),
        }];
        self.ask(asked::RegisterCapability::METHOD, to_json(RegistrationParams { registrations }))
    }

    fn apply_fix(&mut self, params: &Value) -> Answer {
        let edit = &params["arguments"][0];
        if params["command"] != diagnostics::APPLY_FIX || !edit.is_object() || !self.client.applies_edits {
            return Err(Refusal(
                ErrorCode::InvalidParams,
                "this is no command that the server has offered".into(),
            ));
        }
        // If it cannot be sent, neither can the answer.
        _ = self.ask(asked::ApplyWorkspaceEdit::METHOD, json!({ "edit": edit }));
        reply(())
    }

    fn ask(&mut self, method: &str, params: Value) -> io::Result<()> {
        self.requests += 1;
        transport::send(Request { id: self.requests.into(), method: method.into(), params })
    }

    fn hear(&mut self, notice: &Notification) -> Result<(), Refusal> {
        let (params, workspace) = (|| Params::read(&notice.params), &mut self.workspace);
        match notice.method.as_str() {
            _ if self.stage != Stage::Serving => {}
            told::DidOpenTextDocument::METHOD | told::DidChangeTextDocument::METHOD => {
                let params = params()?;
                let document = params.document()?;
                // Each change is the whole text.
                let newest = params.content_changes.as_deref().map_or(Some(document), <[Item]>::last);
                if let Some(newest) = newest {
                    let text = required(newest.text.clone(), "text")?.into_bytes();
                    workspace.edit(Buffer { uri: document.uri()?, text, version: document.version });
                }
            }
            told::DidCloseTextDocument::METHOD => workspace.close(&params()?.document()?.uri()?),
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => workspace.forget(),
            told::DidChangeWorkspaceFolders::METHOD => {
                let changes = required(params()?.event, "event")?;
                for folder in folders(changes.removed) {
                    workspace.folders.remove(&folder);
                }
                workspace.folders.extend(folders(changes.added));
            }
            _ => {}
        }
        Ok(())
    }

    fn publish(&mut self) -> io::Result<()> {
        if self.stage != Stage::Serving || !std::mem::take(&mut self.workspace.has_changed) {
            return Ok(());
        }
        match guarded(|| Ok(self.published.update(&mut self.workspace, &self.client))) {
            Ok(news) => {
                news.into_iter().try_for_each(|it| notify(told::PublishDiagnostics::METHOD, to_json(it)))
            }
            Err(Refusal(_, reason)) => log(reason),
        }
    }
}

/// A fault in one piece of work does not end the server.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Refusal(ErrorCode::InternalError, "a fault in btc; its standard error has the details".into()))
    })
}

fn reply(result: impl Serialize) -> Answer {
    Ok(serde_json::to_string(&result).expect("the protocol's types are JSON"))
}

fn to_json(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("the protocol's types are JSON")
}

fn folders(list: Option<Vec<Item>>) -> impl Iterator<Item = PathBuf> {
    list.into_iter().flatten().filter_map(|folder| Some(path_of(&folder.uri().ok()?)))
}

fn notify(method: &str, params: Value) -> io::Result<()> {
    transport::send(Notification { method: method.into(), params })
}

fn log(message: String) -> io::Result<()> {
    notify(told::LogMessage::METHOD, to_json(LogMessageParams { typ: MessageType::ERROR, message }))
}

/// Shown to the user. If it cannot be sent, neither can the answer that follows.
fn warn(message: String) {
    _ = notify(told::ShowMessage::METHOD, to_json(ShowMessageParams { typ: MessageType::WARNING, message }));
}

#[test]
fn a_panic_is_an_internal_error() {
    let outcome: Answer = guarded(|| panic!("a fault"));
    assert!(matches!(outcome, Err(Refusal(ErrorCode::InternalError, _))));
}
