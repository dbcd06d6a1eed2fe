//! Arrow's UTF-8 as the core's code points.

use docscore_core::{Bump, Text};

/// The text, unless `bytes` is not UTF-8.
#[inline(always)]
pub fn decode<'a>(bytes: &[u8], arena: &'a Bump) -> Option<Text<'a>> {
    let codes = arena.alloc_slice_fill_copy(bytes.len(), 0);
    let length = encoding_rs::mem::convert_utf8_to_utf16_without_replacement(bytes, codes)?;
    let codes = &codes[..length];
    // Beyond U+FFFF, UTF-16 takes two units for one character.
    if codes.iter().fold(false, |paired, &code| paired | (code & 0xF800 == 0xD800)) {
        let codes: Vec<u32> = str::from_utf8(bytes).ok()?.chars().map(u32::from).collect();
        return Some(Text::from_codes(&codes, arena));
    }
    Some(Text::Ucs2(codes))
}
