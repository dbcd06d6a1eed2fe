//! The decoder of Arrow's strings, against the standard library's.
#![no_main]

#[path = "../../../rust/bindings/src/columns/utf8/mod.rs"]
mod utf8;

use docscore_core::Bump;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&beyond, bytes)) = input.split_first() else { return };
    // Mutated bytes are seldom valid for long, so they are also tried with their faults mended.
    for bytes in [bytes, String::from_utf8_lossy(bytes).as_bytes()] {
        let (length, arena) = (bytes.len().saturating_sub(beyond.into()), Bump::new());
        let found = utf8::Decoder::default().decode(bytes, length, &arena);
        let expected = str::from_utf8(&bytes[..length]).ok();
        assert_eq!(
            found.map(|text| text.codes().collect::<Vec<_>>()),
            expected.map(|text| text.chars().map(u32::from).collect())
        );
    }
});
