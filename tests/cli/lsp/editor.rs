//! An editor's side of the protocol.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::Folder;

pub struct Editor {
    folder: Folder,
    pub server: Child,
    output: BufReader<ChildStdout>,
    texts: HashMap<String, String>,
    published: HashMap<String, Value>,
    pub logged: usize,
}

impl Editor {
    pub fn before_initializing(files: &[(&str, &str)]) -> Editor {
        let folder = Folder::with(files);
        let mut server =
            folder.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let texts = files.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
        Editor { folder, server, output, texts, published: HashMap::new(), logged: 0 }
    }

    pub fn with(files: &[(&str, &str)]) -> Editor {
        let mut editor = Editor::before_initializing(files);
        let capabilities =
            json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } } });
        editor.request("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let folder = self.folder.0.path().canonicalize().unwrap();
        format!("file://{}/{}", folder.display(), name.replace(' ', "%20").replace('é', "%C3%A9"))
    }

    pub fn write(&mut self, text: &str) {
        self.server.stdin.as_ref().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn send(&mut self, message: Value) {
        let body = message.to_string();
        self.write(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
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
            let params = &message["params"];
            match message["method"].as_str() {
                None => return message,
                Some("window/logMessage") => self.logged += 1,
                Some(_) => {
                    _ = self
                        .published
                        .insert(params["uri"].as_str().unwrap().into(), params["diagnostics"].clone())
                }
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
    pub fn ask(&mut self, method: &str, name: &str, needle: &str, mut params: Value) -> Value {
        let before = &self.texts[name][..self.texts[name].find(needle).unwrap()];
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
            lines.map(str::len).sum::<usize>() + position["character"].as_u64().unwrap() as usize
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
