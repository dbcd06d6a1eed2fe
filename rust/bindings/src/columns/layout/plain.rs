//! The usual rows, strings without nulls, checked and decoded a stretch at a time.

use std::hint::select_unpredictable;
use std::ops::Range;

use arrow_buffer::{ArrowNativeType, Buffer};
use docscore_core::{Bump, Text};

use super::{Array, INLINE, Layout};
use crate::borrow::{Room, Stretch};
use crate::utf8::{self, Decoder};

/// The most bytes and texts of a stretch. More would leave the cache before they are scored.
const MOST_BYTES: usize = 1 << 18;
const MOST_TEXTS: usize = 1 << 13;

/// Some texts, and at least the number of their characters.
type Texts<'a> = (&'a [Text<'a>], usize);

impl<'a> Array<'a> {
    pub fn holds_lists(&self) -> bool {
        matches!(self.layout, Layout::Lists { .. } | Layout::LargeLists { .. })
    }

    /// The texts of `rows`, unless anything about them is unusual.
    pub fn stretch<'b>(
        &self,
        rows: Range<usize>,
        Room { arena, decoder, .. }: Room<'b, 'a>,
        spare: &mut Decoder,
    ) -> Option<Stretch<'b>> {
        let (array, (items, ends)) = match &self.layout {
            Layout::Lists { offsets, items } => (&**items, lists(offsets, rows, arena)?),
            Layout::LargeLists { offsets, items } => (&**items, lists(offsets, rows, arena)?),
            _ => (self, (rows, None)),
        };
        if self.nulls.is_some() || array.nulls.is_some() || items.len() > MOST_TEXTS {
            return None;
        }
        let (texts, length) = match array.layout {
            Layout::Strings { offsets, bytes } => strings(offsets, bytes, items, decoder, arena),
            Layout::LargeStrings { offsets, bytes } => {
                strings(offsets, bytes, items, decoder, arena)
            }
            Layout::Views { views, buffers } => {
                viewed(views.get(items)?, buffers, decoder, spare, arena)
            }
            _ => None,
        }?;
        Some(Stretch { texts, ends, length })
    }
}

/// The offsets around `rows` and all that they span, if they are in order.
fn ordered<T: ArrowNativeType>(offsets: &[T], rows: Range<usize>) -> Option<(&[T], Range<usize>)> {
    let offsets = offsets.get(rows.start..=rows.end)?;
    let in_order = offsets.array_windows().fold(true, |all, [a, b]| all & (a <= b));
    let span = offsets[0].to_usize()?..offsets[rows.len()].to_usize()?;
    in_order.then_some((offsets, span))
}

/// The items of `rows`, and where each row's end among them unless each has one.
fn lists<'a, T: ArrowNativeType>(
    offsets: &[T],
    rows: Range<usize>,
    arena: &'a Bump,
) -> Option<(Range<usize>, Option<&'a [usize]>)> {
    let (offsets, items) = ordered(offsets, rows)?;
    let ends = offsets[1..].iter().map(|end| end.as_usize() - items.start);
    let ends = arena.alloc_slice_fill_iter(ends);
    Some((items, Some(ends)))
}

fn strings<'a, T: ArrowNativeType>(
    offsets: &[T],
    bytes: &'a [u8],
    rows: Range<usize>,
    decoder: &'a mut Decoder,
    arena: &'a Bump,
) -> Option<Texts<'a>> {
    let (offsets, all) = ordered(offsets, rows)?;
    let (first, bytes) = (all.start, bytes.get(all).filter(|bytes| bytes.len() <= MOST_BYTES)?);
    let spans = offsets
        .array_windows()
        .map(|[start, end]| start.as_usize() - first..end.as_usize() - first);
    if bytes.is_ascii() {
        let texts = arena.alloc_slice_fill_iter(spans.map(|span| Text::Latin1(&bytes[span])));
        return Some((texts, bytes.len()));
    }
    decoder.decode_joined(bytes, bytes.len())?;
    let decoder = &*decoder;
    let texts = every(
        offsets.len() - 1,
        arena,
        #[inline(always)]
        |at| {
            decoder.text(bytes, offsets[at].as_usize() - first..offsets[at + 1].as_usize() - first)
        },
    )?;
    Some((texts, decoder.codes().len()))
}

/// The longer texts usually follow each other in one buffer.
fn viewed<'a>(
    views: &'a [[u8; 16]],
    buffers: &'a [Buffer],
    decoder: &'a mut Decoder,
    spare: &mut Decoder,
    arena: &'a Bump,
) -> Option<Texts<'a>> {
    let (shared, span) = usual_span(views).unwrap_or_default();
    let (low, bytes) = (span.start, buffers.get(shared).map_or(&[][..], Buffer::as_slice));
    let joined = bytes.get(span).filter(|joined| joined.len() <= MOST_BYTES).unwrap_or_default();
    let (mut unusual, mut characters) = (0, 0);
    if joined.is_ascii() {
        // No branch asks which texts are the longer ones: it would be mispredicted.
        let texts = arena.alloc_slice_fill_iter(views.iter().map(|view| {
            let [length, prefix, buffer, start] = fields(view);
            let inline = (&view[..], 4, (prefix | buffer | start) & 0x8080_8080);
            let long = (joined, start.wrapping_sub(low), buffer ^ shared);
            let (home, start, flaws) = select_unpredictable(length <= INLINE, inline, long);
            (unusual, characters) = (unusual | flaws, characters + length);
            Text::Latin1(home.get(start..start.wrapping_add(length)).unwrap_or_else(|| {
                unusual = 1;
                &[]
            }))
        }));
        if unusual == 0 {
            return Some((texts, characters));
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
                alone(&views[at..].as_flattened()[4..], length, spare, arena)
            } else if buffer == shared
                && let Some(text) = decoder.text(joined, span)
            {
                Some(text)
            } else if characters + length <= MOST_BYTES {
                alone(buffers.get(buffer)?.get(start..)?, length, spare, arena)
            } else {
                None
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

#[inline(always)]
fn alone<'a>(
    bytes: &'a [u8],
    length: usize,
    spare: &mut Decoder,
    arena: &'a Bump,
) -> Option<Text<'a>> {
    match bytes.get(..length)? {
        text if text.is_ascii() => Some(Text::Latin1(text)),
        _ => spare.decode(bytes, length, arena),
    }
}

/// The text at each place up to `count`, if each has one.
#[inline(always)]
fn every<'a>(
    count: usize,
    arena: &'a Bump,
    mut text: impl FnMut(usize) -> Option<Text<'a>>,
) -> Option<&'a [Text<'a>]> {
    let texts = arena.alloc_slice_fill_copy(count, Text::Latin1(&[]));
    utf8::enter(
        #[inline(always)]
        || {
            for (at, place) in texts.iter_mut().enumerate() {
                *place = text(at)?;
            }
            Some(())
        },
    )?;
    Some(texts)
}
