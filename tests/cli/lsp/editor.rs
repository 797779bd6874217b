//! An editor's side of the protocol.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::Folder;

pub struct Editor {
    pub folder: Folder,
    pub server: Child,
    output: BufReader<ChildStdout>,
    texts: HashMap<String, String>,
    published: HashMap<String, Value>,
    /// All that the server has sent but diagnostics and answers.
    pub others: Vec<Value>,
}

impl Editor {
    pub fn before_initializing(files: &[(&str, &str)]) -> Editor {
        let folder = Folder::with(files);
        let mut server =
            folder.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let texts = files.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
        Editor { folder, server, output, texts, published: HashMap::new(), others: Vec::new() }
    }

    pub fn with(files: &[(&str, &str)]) -> Editor {
        let features = json!({
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
            "completion": { "completionItem": { "snippetSupport": true } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "hover": { "contentFormat": ["markdown"] },
        });
        Editor::that_can(json!({ "textDocument": features }), files).0
    }

    /// With what the server offers it.
    pub fn that_can(capabilities: Value, files: &[(&str, &str)]) -> (Editor, Value) {
        let mut editor = Editor::before_initializing(files);
        let params = json!({ "rootUri": editor.uri(""), "capabilities": capabilities });
        let offer = editor.request("initialize", params)["result"]["capabilities"].take();
        (editor, offer)
    }

    pub fn uri(&self, name: &str) -> String {
        let folder = self.folder.0.path().canonicalize().unwrap();
        format!("file://{}/{}", folder.display(), name.replace(' ', "%20").replace('é', "%C3%A9"))
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_body(&mut self, body: &[u8]) {
        self.write(format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes());
        self.write(body);
    }

    fn send(&mut self, message: Value) {
        self.send_body(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        loop {
            let mut header = String::new();
            (0..2)
                .for_each(|_| assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the server ended"));
            let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
            self.output.read_exact(&mut body).unwrap();
            let message: Value = serde_json::from_slice(&body).unwrap();
            match message["method"].as_str() {
                None if message["id"] == 1 => return message,
                Some("textDocument/publishDiagnostics") => {
                    let uri = message["params"]["uri"].as_str().unwrap();
                    self.published.insert(uri.into(), message["params"]["diagnostics"].clone());
                }
                _ => self.others.push(message),
            }
        }
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(name), "text": text } }),
        );
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        let params =
            json!({ "textDocument": { "uri": self.uri(name) }, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        // Any answer comes after the diagnostics of earlier changes.
        self.request("nothing", Value::Null);
        self.published[&self.uri(name)].as_array().unwrap().clone()
    }

    /// Asks at the start of the first `needle` in the file.
    pub fn ask(&mut self, method: &str, name: &str, needle: &str, params: Value) -> Value {
        let before = self.texts[name][..self.texts[name].find(needle).unwrap()].to_owned();
        self.ask_after(method, name, &before, params)
    }

    /// Asks at the end of `before`, with which the file starts.
    pub fn ask_after(&mut self, method: &str, name: &str, before: &str, mut params: Value) -> Value {
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["range"] = json!({ "start": position, "end": position });
        params["position"] = position;
        self.request(&format!("textDocument/{method}"), params)
    }

    /// A file's text after a workspace edit.
    pub fn edited(&self, name: &str, edit: &Value) -> String {
        let mut text = self.texts[name].clone();
        let offset = |position: &Value| {
            let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
            let start: usize = lines.map(str::len).sum();
            let units = text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize);
            start + String::from_utf16(&units.collect::<Vec<_>>()).unwrap().len()
        };
        let edits = edit["changes"][self.uri(name)].as_array().into_iter().flatten();
        let mut edits: Vec<_> = edits
            .map(|it| (offset(&it["range"]["start"]), offset(&it["range"]["end"]), it["newText"].as_str()))
            .collect();
        edits.sort();
        edits.into_iter().rev().for_each(|(start, end, new)| text.replace_range(start..end, new.unwrap()));
        text
    }
}
