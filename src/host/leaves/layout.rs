//! What is known of the host's own bytes, so that they are never read back as something else.
//!
//! Saves hold these, so no field or variant may be reordered, changed or removed.

use serde::{Deserialize, Serialize};

use crate::base::arithmetic::{as_written, settled};
use crate::front::ir::show_float;

/// Of a host type's bits, or of an action's own data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Layout {
    pub bytes: usize,
    /// What it is made of, if it is a number or an array of them.
    pub number: Option<Number>,
    /// The names of those numbers, where `host_type!` was told them.
    pub fields: Vec<String>,
}

/// With its size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[doc(hidden)]
pub enum Number {
    Signed(u8),
    Unsigned(u8),
    Float(u8),
}

impl Layout {
    pub fn of<T>(fields: &[&str]) -> Layout {
        // `Pod` tells nothing of a type's insides, but the name of an array is built from its element's.
        let element =
            std::any::type_name::<T>().trim_start_matches('[').split(';').next().unwrap_or_default();
        let fields = fields.iter().map(|&field| field.to_owned()).collect();
        Layout { bytes: size_of::<T>(), number: Number::named(element), fields }
    }

    /// Whether these bytes mean the same here as where they were written, as far as both layouts are known.
    /// A field may be renamed, but not moved.
    pub fn can_read(&self, bytes: &[u8], written_as: Option<&Layout>) -> bool {
        let has_moved = |(old, new): (&String, &String)| old != new && self.fields.contains(old);
        bytes.len() == self.bytes
            && written_as.is_none_or(|old| {
                old.number.zip(self.number).is_none_or(|(old, new)| old == new)
                    && !old.fields.iter().zip(&self.fields).any(has_moved)
            })
    }

    /// A value of the type of that name: its numbers if they are known, and otherwise its bytes as one number.
    pub fn show(&self, name: &str, bytes: &[u8]) -> String {
        let is_whole = |number: &Number| {
            (1..=16).contains(&number.bytes()) && bytes.len().is_multiple_of(number.bytes())
        };
        let Some(number) = self.number.filter(is_whole) else {
            if bytes.len() <= 4 {
                return format!("{name}({})", unsigned(bytes));
            }
            let digits: String = bytes.iter().rev().map(|byte| format!("{byte:02x}")).collect();
            return format!("{name}(0x{digits})");
        };
        let mut parts: Vec<String> = bytes.chunks(number.bytes()).map(|bytes| number.show(bytes)).collect();
        if !self.fields.is_empty() && parts.len().is_multiple_of(self.fields.len()) {
            // A field may be an array.
            let named = self.fields.iter().zip(parts.chunks((parts.len() / self.fields.len()).max(1)));
            let field = |(field, numbers): (&String, &[String])| match numbers {
                [only] => format!("{field}: {only}"),
                _ => format!("{field}: [{}]", numbers.join(", ")),
            };
            parts = named.map(field).collect();
        }
        format!("{name}({})", parts.join(", "))
    }

    /// Gives every NaN the same bits. Which ones arithmetic leaves depends on the processor.
    pub fn settle_nans(&self, bytes: &mut [u8]) {
        match self.number {
            Some(Number::Float(4)) => {
                let nans = bytes.as_chunks_mut().0.iter_mut().filter(|it| f32::from_ne_bytes(**it).is_nan());
                nans.for_each(|nan| *nan = 0x7fc0_0000_u32.to_ne_bytes());
            }
            Some(Number::Float(8)) => {
                for float in bytes.as_chunks_mut().0 {
                    *float = settled(f64::from_ne_bytes(*float)).to_ne_bytes();
                }
            }
            _ => {}
        }
    }
}

/// Of at most 16 bytes, in the machine's order.
fn unsigned(bytes: &[u8]) -> u128 {
    let append = |number: u128, &byte: &u8| number << 8 | u128::from(byte);
    if cfg!(target_endian = "big") { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) }
}

impl Number {
    pub fn bytes(self) -> usize {
        let (Number::Signed(bytes) | Number::Unsigned(bytes) | Number::Float(bytes)) = self;
        bytes.into()
    }

    /// Of it alone.
    pub fn layout(self) -> Layout {
        Layout { bytes: self.bytes(), number: Some(self), fields: Vec::new() }
    }

    /// The least and the greatest of an integer of at most 8 bytes.
    pub fn range(self) -> (i128, i128) {
        let bits = 8 * self.bytes();
        if let Number::Unsigned(_) = self {
            (0, (1 << bits) - 1)
        } else {
            (-1 << (bits - 1), (1 << (bits - 1)) - 1)
        }
    }

    fn show(self, bytes: &[u8]) -> String {
        let (bits, unused) = (unsigned(bytes), 128 - 8 * bytes.len());
        match self {
            Number::Signed(_) => ((bits << unused) as i128 >> unused).to_string(),
            Number::Float(4) => show_float(as_written(f32::from_bits(bits as u32))),
            Number::Float(8) => show_float(f64::from_bits(bits as u64)),
            Number::Unsigned(_) | Number::Float(_) => bits.to_string(),
        }
    }

    fn named(name: &str) -> Option<Number> {
        let (letter, bits) = name.split_at_checked(1)?;
        let bytes = if bits == "size" { size_of::<usize>() as u8 } else { bits.parse::<u8>().ok()? / 8 };
        match letter {
            "i" => Some(Number::Signed(bytes)),
            "u" => Some(Number::Unsigned(bytes)),
            "f" => Some(Number::Float(bytes)),
            _ => None,
        }
    }
}

#[test]
fn numbers_are_seen_through_arrays() {
    assert_eq!(Layout::of::<[[f32; 2]; 3]>(&[]).number, Some(Number::Float(4)));
    assert_eq!(Layout::of::<u128>(&[]).number, Some(Number::Unsigned(16)));
    assert_eq!(Layout::of::<[i8; 1]>(&[]).number, Some(Number::Signed(1)));
    assert_eq!(Layout::of::<std::num::Wrapping<u8>>(&[]).number, None);
}
