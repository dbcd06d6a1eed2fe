//! A stretch of string views, as Polars has them.

use std::hint::select_unpredictable;
use std::ops::Range;

use arrow_buffer::Buffer;
use docscore_core::{Bump, Text};

use super::plain::{MOST_BYTES, Texts, every};
use super::{INLINE, Value, string};
use crate::utf8::Decoder;

/// The longer texts usually follow each other in one buffer. For ASCII no branch asks which they
/// are: it would be mispredicted.
pub fn viewed<'a>(
    views: &'a [[u8; 16]],
    buffers: &'a [Buffer],
    decoder: &'a mut Decoder,
    spare: &mut Decoder,
    arena: &'a Bump,
) -> Option<Texts<'a>> {
    let (shared, span) = usual_span(views).unwrap_or_default();
    let (low, bytes) = (span.start, buffers.get(shared).map_or(&[][..], Buffer::as_slice));
    let all: usize = views.iter().map(|view| fields(view)[0]).sum();
    let joined = bytes.get(span).filter(|joined| joined.len().max(all) <= MOST_BYTES)?;
    if joined.is_ascii() {
        let mut unusual = 0;
        let texts = arena.alloc_slice_fill_iter(views.iter().map(|view| {
            let [length, prefix, buffer, start] = fields(view);
            let inline = (&view[..], 4, (prefix | buffer | start) & 0x8080_8080);
            let long = (joined, start.wrapping_sub(low), buffer ^ shared);
            let (home, start, flaws) = select_unpredictable(length <= INLINE, inline, long);
            unusual |= flaws;
            Text::Latin1(home.get(start..start.wrapping_add(length)).unwrap_or_else(|| {
                unusual = 1;
                &[]
            }))
        }));
        if unusual == 0 {
            return Some((texts, all));
        }
    }
    decoder.decode_joined(joined, joined.len())?;
    let (decoder, mut characters) = (&*decoder, 0);
    let texts = every(
        views.len(),
        arena,
        #[inline(always)]
        |at| {
            let [length, _, buffer, start] = fields(&views[at]);
            let span = start.wrapping_sub(low)..(start + length).wrapping_sub(low);
            let text = if length <= INLINE {
                match &views[at][4..] {
                    inline if inline.is_ascii() => Some(Text::Latin1(&inline[..length])),
                    _ => spare.decode(&views[at..].as_flattened()[4..], length, arena),
                }
            } else if buffer == shared
                && let Some(text) = decoder.text(joined, span)
            {
                Some(text)
            } else {
                match string(buffers.get(buffer)?, start..start + length)? {
                    Value::Utf8(rest, _) => spare.decode(rest, length, arena),
                    _ => Some(Text::Latin1(&buffers[buffer][start..start + length])),
                }
            }?;
            characters += text.len();
            Some(text)
        },
    )?;
    Some((texts, characters))
}

/// A view's length and, unless it holds its text, the first bytes, the buffer and the start there.
#[inline(always)]
fn fields(view: &[u8; 16]) -> [usize; 4] {
    bytemuck::cast::<_, [u32; 4]>(*view).map(|field| field as usize)
}

/// The buffer of a longer text near the middle, and the bytes from the first to the last in it.
fn usual_span(views: &[[u8; 16]]) -> Option<(usize, Range<usize>)> {
    let (before, after) = views.split_at(views.len() / 2);
    let shared = after.iter().chain(before).map(fields).find(|view| view[0] > INLINE)?[2];
    let mut sharing = views.iter().map(fields).filter(|view| view[0] > INLINE && view[2] == shared);
    let first = sharing.next()?;
    let [length, _, _, start] = sharing.next_back().unwrap_or(first);
    Some((shared, first[3]..start + length))
}
