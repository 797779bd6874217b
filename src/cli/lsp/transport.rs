//! Reads messages, and finds the next one after one that is malformed.

use std::io::{self, BufRead, ErrorKind, Read};
use std::sync::mpsc::{Receiver, channel};

use lsp_server::Message;

/// Room for the largest file, with every character escaped.
const MESSAGE_BYTES: usize = 8 * crate::limits::FILE_BYTES;

/// The messages of standard input, until it ends.
pub fn listen() -> Receiver<io::Result<Message>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(length)) = next_length(&mut input) {
            let Some(message) = read(&mut input, &length).transpose() else { break };
            if sender.send(message).is_err() {
                break;
            }
        }
    });
    receiver
}

/// Skips to a `Content-Length` header, even one that follows the remains of a message on its line.
fn next_length(input: &mut impl BufRead) -> io::Result<Option<String>> {
    for line in input.split(b'\n') {
        if let Some((_, length)) =
            String::from_utf8_lossy(&line?).to_lowercase().rsplit_once("content-length:")
        {
            return Ok(Some(length.trim().to_owned()));
        }
    }
    Ok(None)
}

fn read(input: &mut impl BufRead, length: &str) -> io::Result<Option<Message>> {
    if !length.parse().is_ok_and(|length: usize| length <= MESSAGE_BYTES) {
        let reason = format!("its length must be a number of at most {MESSAGE_BYTES}");
        return Err(io::Error::new(ErrorKind::InvalidData, reason));
    }
    Message::read(&mut format!("Content-Length: {length}\r\n").as_bytes().chain(input))
}
