//! An editor with a project open, typing.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    /// The file being typed in.
    uri: String,
    text: String,
}

impl Editor {
    /// Opens every file, and types in the first.
    pub fn open(folder: &Path, files: &[(String, String)]) -> Editor {
        let mut command = Command::new(env!("CARGO_BIN_EXE_btc"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("btc runs");
        let output = BufReader::new(server.stdout.take().expect("it is piped"));
        let uri = |name: &str| format!("file://{}", folder.join(name).display());
        let mut editor = Editor { server, output, uri: uri(&files[0].0), text: files[0].1.clone() };
        editor.diagnostics_until("initialize");
        for (name, text) in files {
            editor.notify(
                "textDocument/didOpen",
                json!({ "textDocument": { "uri": uri(name), "text": text } }),
            );
        }
        editor.press("");
        editor
    }

    /// Puts `typed` at the end of the file, and waits for all the diagnostics. It is one mistake, or nothing.
    pub fn press(&mut self, typed: &str) {
        let changes = json!([{ "text": format!("{}\n{typed}", self.text) }]);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": self.uri }, "contentChanges": changes }),
        );
        assert_eq!(self.diagnostics_until("$/nothing"), usize::from(!typed.is_empty()));
    }

    /// The server publishes before it answers any request.
    fn diagnostics_until(&mut self, request: &str) -> usize {
        self.send(Request::new(1.into(), request.into(), json!({})));
        let messages = std::iter::from_fn(|| match Message::read(&mut self.output).expect("a message") {
            Some(Message::Notification(notice)) => Some(notice.params),
            _ => None,
        });
        messages.map(|params| params["diagnostics"].as_array().map_or(0, Vec::len)).sum()
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().expect("it is piped")).expect("the server listens");
    }
}

impl Drop for Editor {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.server.wait();
    }
}
