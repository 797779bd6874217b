//! What a debugger page holds.

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::Value;

/// What its scripts are given.
pub fn recording(page: &str) -> Value {
    unpack(page.split("type=\"text/plain\">").nth(1).unwrap().split('<').next().unwrap())
}

pub fn unpack(packed: &str) -> Value {
    let json = std::io::read_to_string(GzDecoder::new(&BASE64_STANDARD.decode(packed).unwrap()[..])).unwrap();
    serde_json::from_str(&json).unwrap()
}
