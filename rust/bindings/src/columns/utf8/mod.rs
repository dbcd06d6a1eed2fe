//! Arrow's UTF-8 as the core's code points.

#[cfg(target_arch = "x86_64")]
mod avx2;

use docscore_core::{Bump, Text};

/// Room that a vector may write to, beyond one code for each byte.
const SLACK: usize = 32;

#[derive(Default)]
pub struct Decoder {
    codes: Vec<u16>,
}

impl Decoder {
    /// The text of the first `length` bytes, unless they are not UTF-8. The bytes after them are
    /// not part of it, but spare a vector its padding.
    #[inline(always)]
    pub fn decode<'a>(&mut self, bytes: &[u8], length: usize, arena: &'a Bump) -> Option<Text<'a>> {
        if self.codes.len() < length + SLACK {
            self.codes.resize(length + SLACK, 0);
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(count) = avx2::decode(bytes, length, &mut self.codes) {
            return Some(Text::Ucs2(arena.alloc_slice_copy(&self.codes[..count])));
        }
        self.decode_any(&bytes[..length], arena)
    }

    #[inline(never)]
    fn decode_any<'a>(&mut self, bytes: &[u8], arena: &'a Bump) -> Option<Text<'a>> {
        let count =
            encoding_rs::mem::convert_utf8_to_utf16_without_replacement(bytes, &mut self.codes)?;
        let codes = &self.codes[..count];
        // Beyond U+FFFF, UTF-16 takes two units for one character.
        if codes.iter().fold(false, |paired, &code| paired | (code & 0xF800 == 0xD800)) {
            let codes: Vec<u32> = str::from_utf8(bytes).ok()?.chars().map(u32::from).collect();
            return Some(Text::Ucs4(arena.alloc_slice_copy(&codes)));
        }
        Some(Text::Ucs2(arena.alloc_slice_copy(codes)))
    }
}
