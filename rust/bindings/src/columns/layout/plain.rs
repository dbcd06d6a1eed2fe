//! The usual rows, strings without nulls, checked and decoded a stretch at a time.

use std::ops::Range;

use arrow_buffer::ArrowNativeType;
use docscore_core::{Bump, Text};

use super::views::viewed;
use super::{Array, Layout};
use crate::borrow::{Room, Stretch};
use crate::utf8::{self, Decoder};

/// The most bytes and texts of a stretch. More would leave the cache before they are scored.
pub const MOST_BYTES: usize = 1 << 18;
const MOST_TEXTS: usize = 1 << 11;

/// Some texts, and at least the number of their characters.
pub type Texts<'a> = (&'a [Text<'a>], usize);

impl<'a> Array<'a> {
    pub fn holds_lists(&self) -> bool {
        matches!(self.layout, Layout::Lists { .. } | Layout::LargeLists { .. })
    }

    /// How many of `rows` one stretch has room for.
    pub fn fitting(&self, rows: Range<usize>) -> usize {
        fn of<T: ArrowNativeType>(offsets: &[T], rows: Range<usize>) -> usize {
            let Some([first, ends @ ..]) = offsets.get(rows.start..=rows.end) else { return 0 };
            ends.partition_point(|end| end.as_usize().wrapping_sub(first.as_usize()) <= MOST_TEXTS)
        }
        match self.layout {
            Layout::Lists { offsets, .. } => of(offsets, rows),
            Layout::LargeLists { offsets, .. } => of(offsets, rows),
            _ => rows.len().min(MOST_TEXTS),
        }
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
        if self.nulls.is_some() || array.nulls.is_some() {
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

/// The items of `rows`, and where each row's end among them.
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
    let span = |at: usize| offsets[at].as_usize() - first..offsets[at + 1].as_usize() - first;
    let count = offsets.len() - 1;
    if bytes.is_ascii() {
        let texts = arena.alloc_slice_fill_with(count, |at| Text::Latin1(&bytes[span(at)]));
        return Some((texts, bytes.len()));
    }
    let position = decoder.append(bytes, bytes.len())?;
    let decoder = &*decoder;
    let texts = every(
        count,
        arena,
        #[inline(always)]
        |at| decoder.text(&bytes[span(at)], position + span(at).start),
    )?;
    Some((texts, decoder.codes().len()))
}

/// The text at each place up to `count`, if each has one.
#[inline(always)]
pub fn every<'a>(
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
