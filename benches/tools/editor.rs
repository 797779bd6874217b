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
    /// Opens each of these files, and works in the first.
    pub fn open(folder: &Path, files: &[(String, String)]) -> Editor {
        let mut command = Command::new(env!("CARGO_BIN_EXE_btc"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("btc runs");
        let output = BufReader::new(server.stdout.take().expect("it is piped"));
        let uri = |name: &str| format!("file://{}", folder.join(name).display());
        let mut editor = Editor { server, output, uri: uri(&files[0].0), text: files[0].1.clone() };
        let code_actions = json!({ "codeAction": { "codeActionLiteralSupport": {} } });
        editor.request("initialize", json!({ "capabilities": { "textDocument": code_actions } }));
        for (name, text) in files {
            editor.notify(
                "textDocument/didOpen",
                json!({ "textDocument": { "uri": uri(name), "text": text } }),
            );
        }
        editor.request("$/nothing", json!({}));
        editor
    }

    /// Puts `typed` at the end of the file, and waits for all the diagnostics. Gives how many there are.
    pub fn press(&mut self, typed: &str) -> usize {
        let changes = json!([{ "text": format!("{}\n{typed}", self.text) }]);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": self.uri }, "contentChanges": changes }),
        );
        self.request("$/nothing", json!({})).1
    }

    /// Asks at the last `needle` in the file. The answer must hold something.
    pub fn ask(&mut self, method: &str, needle: &str) -> Value {
        let before = &self.text[..self.text.rfind(needle).expect("it is in the text")];
        let column = before.rsplit('\n').next().unwrap_or_default().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        let params = json!({
            "textDocument": { "uri": self.uri },
            "position": position,
            "range": { "start": position, "end": position },
            "newName": "renamed",
        });
        let (answer, _) = self.request(&format!("textDocument/{method}"), params);
        assert!(!answer.is_null(), "{method} has no answer");
        answer
    }

    /// The most memory that the server has held, in KiB, where the system tells it.
    pub fn peak_memory(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
    }

    /// The result, and the number of diagnostics before it: the server publishes before it answers.
    fn request(&mut self, method: &str, params: Value) -> (Value, usize) {
        self.send(Request::new(1.into(), method.into(), params));
        let mut diagnostics = 0;
        loop {
            match Message::read(&mut self.output).expect("a message").expect("the server goes on") {
                Message::Response(response) => return (response.result.unwrap_or_default(), diagnostics),
                Message::Notification(notice) => {
                    diagnostics += notice.params["diagnostics"].as_array().map_or(0, Vec::len)
                }
                Message::Request(_) => {}
            }
        }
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
