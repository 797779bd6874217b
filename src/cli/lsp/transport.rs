//! Reads and writes messages, and finds the next one after one that is malformed.

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{Receiver, channel};

use lsp_server::{ErrorCode, Message, RequestId};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

/// Room for the largest file, with every character escaped.
const MESSAGE_BYTES: usize = 8 * crate::base::limits::FILE_BYTES;

/// A message that cannot be read, and what can still be told of it.
pub struct Malformed {
    code: ErrorCode,
    reason: String,
    envelope: Envelope,
}

/// Skipping a string does not decode it, so this can be read around text that is not Unicode.
#[derive(Default, Deserialize)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<String>,
    params: Option<Params>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    text_document: Option<Document>,
}

#[derive(Deserialize)]
struct Document {
    uri: String,
}

/// The messages of standard input, until it ends.
pub fn listen() -> Receiver<Result<Message, Malformed>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(message) = read(&mut input)
            && sender.send(message).is_ok()
        {}
    });
    receiver
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// `result` is JSON.
pub fn respond(id: &RequestId, result: &str) -> io::Result<()> {
    write(&format!(r#"{{"jsonrpc":"2.0","id":{},"result":{result}}}"#, json!(id)))
}

fn write(body: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

/// The framing is our own, as `Message::read` trusts any length and loses its place after an error.
fn read(input: &mut impl BufRead) -> io::Result<Result<Message, Malformed>> {
    let mut lines =
        input.split(b'\n').map(|line| line.map(|line| String::from_utf8_lossy(&line).to_lowercase()));
    let mut next_line = || lines.next().unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()));
    // The header may follow the remains of a message on its line.
    let length = loop {
        if let Some((_, length)) = next_line()?.rsplit_once("content-length:") {
            break length.trim().parse().ok().filter(|&length| length <= MESSAGE_BYTES);
        }
    };
    let Some(length) = length else {
        let reason = format!("a message's length must be a number of at most {MESSAGE_BYTES}");
        return Ok(Err(Malformed { code: ErrorCode::ParseError, reason, envelope: Envelope::default() }));
    };
    while !next_line()?.trim().is_empty() {}
    let mut body = vec![0; length];
    input.read_exact(&mut body)?;
    Ok(serde_json::from_slice(&body).map_err(|error| {
        let is_json = serde_json::from_slice::<IgnoredAny>(&body).is_ok();
        Malformed {
            code: if is_json { ErrorCode::InvalidRequest } else { ErrorCode::ParseError },
            reason: format!("this is no message of the protocol: {error}"),
            envelope: serde_json::from_slice(&body).unwrap_or_default(),
        }
    }))
}

impl Malformed {
    /// The document whose new text it carried.
    pub fn edited(&self) -> Option<&str> {
        let Envelope { method, params, .. } = &self.envelope;
        let is_edit = matches!(method.as_deref()?, "textDocument/didOpen" | "textDocument/didChange");
        Some(params.as_ref()?.text_document.as_ref()?.uri.as_str()).filter(|_| is_edit)
    }

    /// JSON-RPC asks for a null `id` where there is none, which a `Response` cannot hold.
    pub fn refuse(&self) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": self.reason });
        write(&json!({ "jsonrpc": "2.0", "id": self.envelope.id, "error": error }).to_string())
    }
}
