//! The usual rows, ASCII without nulls, found in tight loops and checked a stretch at a time.

use std::hint::select_unpredictable;
use std::ops::Range;

use arrow_buffer::{ArrowNativeType, Buffer};
use docscore_core::Text;

use super::{Array, INLINE, Layout};

/// The most bytes and texts of a stretch. More would leave the cache before they are scored.
const MOST_BYTES: usize = 1 << 18;
const MOST_TEXTS: usize = 1 << 13;

/// The texts of some rows, and where each row's end.
#[derive(Default)]
pub struct Stretch<'a> {
    pub texts: Vec<Text<'a>>,
    pub ends: Vec<usize>,
}

impl<'a> Array<'a> {
    pub fn holds_lists(&self) -> bool {
        matches!(self.layout, Layout::Lists { .. } | Layout::LargeLists { .. })
    }

    /// Finds the texts of `rows`, unless anything about them is unusual.
    pub fn find_ascii(&self, rows: Range<usize>, found: &mut Stretch<'a>) -> Option<()> {
        found.texts.clear();
        found.ends.clear();
        let (array, items) = match &self.layout {
            Layout::Lists { offsets, items } => (&**items, lists(offsets, rows, &mut found.ends)?),
            Layout::LargeLists { offsets, items } => {
                (&**items, lists(offsets, rows, &mut found.ends)?)
            }
            _ => {
                found.ends.extend(1..=rows.len());
                (self, rows)
            }
        };
        if self.nulls.is_some() || array.nulls.is_some() || items.len() > MOST_TEXTS {
            return None;
        }
        match array.layout {
            Layout::Strings { offsets, bytes } => strings(offsets, bytes, items, &mut found.texts),
            Layout::LargeStrings { offsets, bytes } => {
                strings(offsets, bytes, items, &mut found.texts)
            }
            Layout::Views { views, buffers } => {
                viewed(views.get(items)?, buffers, &mut found.texts)
            }
            _ => None,
        }
    }
}

/// The offsets around `rows` and all that they span, if they are in order.
fn ordered<T: ArrowNativeType>(offsets: &[T], rows: Range<usize>) -> Option<(&[T], Range<usize>)> {
    let offsets = offsets.get(rows.start..=rows.end)?;
    let in_order = offsets.array_windows().fold(true, |all, [a, b]| all & (a <= b));
    let span = offsets[0].to_usize()?..offsets[rows.len()].to_usize()?;
    in_order.then_some((offsets, span))
}

fn lists<T: ArrowNativeType>(
    offsets: &[T],
    rows: Range<usize>,
    ends: &mut Vec<usize>,
) -> Option<Range<usize>> {
    let (offsets, items) = ordered(offsets, rows)?;
    ends.extend(offsets[1..].iter().map(|end| end.as_usize() - items.start));
    Some(items)
}

fn strings<'a, T: ArrowNativeType>(
    offsets: &[T],
    bytes: &'a [u8],
    rows: Range<usize>,
    texts: &mut Vec<Text<'a>>,
) -> Option<()> {
    let (offsets, span) = ordered(offsets, rows)?;
    check(bytes.get(span)?)?;
    let text = |[start, end]: &[T; 2]| Text::Latin1(&bytes[start.as_usize()..end.as_usize()]);
    texts.extend(offsets.array_windows().map(text));
    Some(())
}

/// The longer texts must share one buffer. No branch asks which they are: it would be mispredicted.
fn viewed<'a>(
    views: &'a [[u8; 16]],
    buffers: &'a [Buffer],
    texts: &mut Vec<Text<'a>>,
) -> Option<()> {
    let fields = |view: &[u8; 16]| bytemuck::cast::<_, [u32; 4]>(*view);
    let first = views.iter().map(fields).find(|view| view[0] as usize > INLINE);
    let shared = first.map_or(0, |view| view[2]);
    let bytes = buffers.get(shared as usize).map_or(&[][..], Buffer::as_slice);
    let (mut unusual, mut low, mut high) = (0, bytes.len(), 0);
    for [length, prefix, buffer, start] in views.iter().map(fields) {
        let is_inline = length as usize <= INLINE;
        let top_bits = (prefix | buffer | start) & 0x8080_8080;
        unusual |= select_unpredictable(is_inline, top_bits, buffer ^ shared);
        low = low.min(select_unpredictable(is_inline, usize::MAX, start as usize));
        high = high.max(select_unpredictable(is_inline, 0, start as usize + length as usize));
    }
    check(bytes.get(low.min(high)..high).filter(|_| unusual == 0)?)?;
    texts.extend(views.iter().map(|view| {
        let [length, _, _, start] = fields(view).map(|field| field as usize);
        let (home, start) = select_unpredictable(length <= INLINE, (&view[..], 4), (bytes, start));
        Text::Latin1(&home[start..start + length])
    }));
    Some(())
}

fn check(bytes: &[u8]) -> Option<()> {
    (bytes.len() <= MOST_BYTES && bytes.is_ascii()).then_some(())
}
