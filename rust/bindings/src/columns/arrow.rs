//! One side of a batch, read row by row from the chunks of an Arrow column.

use std::ops::Range;
use std::slice;

use arrow_data::ArrayData;
use docscore_core::{MAX_TEXT, Problem, Shape, Text};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::layout::{Array, Value};
use super::{Side, refuse};
use crate::borrow::{Held, Room, Stretch};
use crate::utf8::Decoder;

pub struct Rows<'a> {
    chunks: slice::Iter<'a, ArrayData>,
    /// The current chunk, and its rows that are left.
    chunk: Option<Array<'a>>,
    rows: Range<usize>,
    decoder: Decoder,
}

impl<'a> Rows<'a> {
    pub fn new(chunks: &'a [ArrayData]) -> Self {
        Self { chunks: chunks.iter(), chunk: None, rows: 0..0, decoder: Decoder::default() }
    }

    /// Adds the next row, which is `side` of sample `index`.
    #[inline(always)]
    pub fn read(&mut self, side: Side, index: usize, held: &mut Held<'a>) -> PyResult<()> {
        if self.rows.is_empty() {
            self.next_chunk();
        }
        let (Some(chunk), Some(row)) = (&self.chunk, self.rows.next()) else {
            return Err(invalid(index, "the Arrow column is shorter than its length says"));
        };
        let decoder = &mut self.decoder;
        match chunk.get(row) {
            Some(Value::Ascii(text)) if side.takes_text() => held.push_text(Text::Latin1(text)),
            Some(Value::Utf8(bytes, length)) if side.takes_text() => {
                push_utf8(decoder, bytes, length, index, held)?
            }
            Some(Value::List(items, span)) if side.takes_list() => {
                side.check_items(span.len(), index)?;
                for at in span {
                    match items.get(at) {
                        Some(Value::Ascii(text)) => held.push_text(Text::Latin1(text)),
                        Some(Value::Utf8(bytes, length)) => {
                            push_utf8(decoder, bytes, length, index, held)?
                        }
                        Some(Value::Id(id)) if side.shape == Shape::Sequence => held.push_id(id),
                        item => return Err(unfit(index, &side.item_rule(), items, item)),
                    }
                }
            }
            value => return Err(unfit(index, &side.rule(), chunk, value)),
        }
        side.end(held);
        Ok(())
    }

    /// Adds up to `most` samples at once, if both sides of all are plain. Returns how many.
    #[inline(never)]
    pub fn fill(
        mut both: [&mut Self; 2],
        sides: [Side; 2],
        most: usize,
        held: &mut Held<'a>,
    ) -> usize {
        let count = both.iter_mut().fold(most, |count, rows| rows.fitting(count));
        let [predictions, references] = &mut both;
        let filled = held.push_stretches(|[left, right]| {
            Some([
                predictions.stretch(sides[0], count, left)?,
                references.stretch(sides[1], count, right)?,
            ])
        });
        let count = filled.map_or(0, |()| count);
        both.into_iter().for_each(|rows| rows.rows.start += count);
        count
    }

    fn fitting(&mut self, most: usize) -> usize {
        if self.rows.is_empty() {
            self.next_chunk();
        }
        let rows = self.rows.start..self.rows.end.min(self.rows.start + most);
        self.chunk.as_ref().map_or(0, |chunk| chunk.fitting(rows))
    }

    fn stretch<'b>(&mut self, side: Side, count: usize, room: Room<'b, 'a>) -> Option<Stretch<'b>> {
        let fits = |chunk: &&Array| {
            if chunk.holds_lists() { side.takes_list() } else { side.takes_text() }
        };
        let rows = self.rows.start..self.rows.start + count;
        self.chunk.as_ref().filter(fits)?.stretch(rows, room, &mut self.decoder)
    }

    #[cold]
    fn next_chunk(&mut self) {
        let chunk = self.chunks.find(|chunk| !chunk.is_empty());
        (self.chunk, self.rows) = (chunk.map(Array::new), 0..chunk.map_or(0, ArrayData::len));
    }
}

#[inline(never)]
fn push_utf8(
    decoder: &mut Decoder,
    bytes: &[u8],
    length: usize,
    index: usize,
    held: &mut Held,
) -> PyResult<()> {
    // Decoded, a text far over the limit would take up to four times its memory.
    if length > MAX_TEXT
        && let Ok(count) = str::from_utf8(&bytes[..length]).map(|text| text.chars().count())
        && count > MAX_TEXT
    {
        return Err(invalid(index, &Problem::TextTooLong(count).to_string()));
    }
    held.push_made(|arena| decoder.decode(bytes, length, arena))
        .ok_or_else(|| invalid(index, "the text is not valid UTF-8"))
}

#[cold]
fn unfit(index: usize, rule: &str, array: &Array, value: Option<Value>) -> PyErr {
    match value {
        None => invalid(index, "the Arrow column is corrupt: it points outside its buffers"),
        Some(Value::Null) => refuse(index, rule, "null"),
        Some(Value::Ascii(_) | Value::Utf8(..)) => refuse(index, rule, "str"),
        Some(Value::List(..)) => refuse(index, rule, "list"),
        Some(Value::Id(_) | Value::Other) => refuse(index, rule, &array.data_type.to_string()),
    }
}

#[cold]
fn invalid(index: usize, why: &str) -> PyErr {
    PyValueError::new_err(format!("sample {index}: {why}"))
}
