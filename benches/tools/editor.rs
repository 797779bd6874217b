//! An editor with a project open, typing.

use std::io::{BufRead, BufReader, Read};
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
    pub fn ask(&mut self, method: &str, needle: &str) -> String {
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
        assert!(
            answer.contains(r#""result":"#) && !answer.contains(r#""result":null"#),
            "{method}: {answer}"
        );
        answer
    }

    /// The most memory that the server has held, in KiB, where the system tells it.
    pub fn peak_memory(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
    }

    /// The response, and the number of diagnostics before it: the server publishes before it answers.
    /// It is left as text, or the time would be this process's as much as the server's.
    fn request(&mut self, method: &str, params: Value) -> (String, usize) {
        self.send(Request::new(1.into(), method.into(), params));
        let mut diagnostics = 0;
        loop {
            let body = self.receive();
            if body.starts_with(r#"{"jsonrpc":"2.0","id""#) {
                return (body, diagnostics);
            }
            diagnostics += body.matches(r#""severity":"#).count();
        }
    }

    fn receive(&mut self) -> String {
        let (mut header, mut body) = (String::new(), String::new());
        for _ in 0..2 {
            self.output.read_line(&mut header).expect("a header");
        }
        let length = header.trim().trim_start_matches("Content-Length: ").parse().expect("a length");
        self.output.by_ref().take(length).read_to_string(&mut body).expect("a body");
        body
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
