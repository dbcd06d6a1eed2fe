//! Where each of Arrow's layouts keeps its values. No offset or key is trusted.

mod plain;
mod views;

use std::ops::Range;

use arrow_buffer::{ArrowNativeType, Buffer, NullBuffer};
use arrow_data::ArrayData;
use arrow_schema::DataType;

/// The most bytes of a string that its view holds itself.
const INLINE: usize = 12;

/// One value of an array.
pub enum Value<'a, 'b> {
    Ascii(&'a [u8]),
    /// A buffer from the text's start on, and the text's length in it.
    Utf8(&'a [u8], usize),
    Id(i64),
    List(&'b Array<'a>, Range<usize>),
    Null,
    Other,
}

/// One chunk of a column, or what its lists or keys point into.
pub struct Array<'a> {
    pub data_type: &'a DataType,
    nulls: Option<&'a NullBuffer>,
    layout: Layout<'a>,
}

enum Layout<'a> {
    Strings { offsets: &'a [i32], bytes: &'a [u8] },
    LargeStrings { offsets: &'a [i64], bytes: &'a [u8] },
    Views { views: &'a [[u8; 16]], buffers: &'a [Buffer] },
    Lists { offsets: &'a [i32], items: Box<Array<'a>> },
    LargeLists { offsets: &'a [i64], items: Box<Array<'a>> },
    Rare(Rare<'a>),
}

/// The layouts that are read outside the hot loop.
enum Rare<'a> {
    Ids(Integers<'a>),
    Dictionary { keys: Integers<'a>, values: Box<Array<'a>> },
    FixedLists { first: usize, size: usize, items: Box<Array<'a>> },
    ListViews { offsets: Integers<'a>, sizes: Integers<'a>, items: Box<Array<'a>> },
    Nulls,
    Other,
}

/// From an index to an integer of any width, if both are in range.
type Integers<'a> = Box<dyn Fn(usize) -> Option<i64> + Send + 'a>;

fn integers<'a>(data: &'a ArrayData, buffer: usize, kind: &DataType) -> Option<Integers<'a>> {
    fn of<T: ArrowNativeType>(values: &[T]) -> Integers<'_> {
        Box::new(|index| values.get(index)?.to_i64())
    }
    Some(match kind {
        DataType::Int8 => of::<i8>(data.buffer(buffer)),
        DataType::Int16 => of::<i16>(data.buffer(buffer)),
        DataType::Int32 => of::<i32>(data.buffer(buffer)),
        DataType::Int64 => of::<i64>(data.buffer(buffer)),
        DataType::UInt8 => of::<u8>(data.buffer(buffer)),
        DataType::UInt16 => of::<u16>(data.buffer(buffer)),
        DataType::UInt32 => of::<u32>(data.buffer(buffer)),
        DataType::UInt64 => of::<u64>(data.buffer(buffer)),
        _ => return None,
    })
}

impl<'a> Array<'a> {
    pub fn new(data: &'a ArrayData) -> Self {
        let layout = Self::layout(data).unwrap_or(Layout::Rare(Rare::Other));
        Self {
            data_type: data.data_type(),
            nulls: data.nulls().filter(|nulls| nulls.null_count() > 0),
            layout,
        }
    }

    fn layout(data: &'a ArrayData) -> Option<Layout<'a>> {
        let (buffers, child) = (data.buffers(), || Box::new(Self::new(&data.child_data()[0])));
        let list_views = |kind| {
            let (offsets, sizes) = (integers(data, 0, kind)?, integers(data, 1, kind)?);
            Some(Layout::Rare(Rare::ListViews { offsets, sizes, items: child() }))
        };
        Some(match data.data_type() {
            DataType::Utf8 => Layout::Strings { offsets: data.buffer(0), bytes: &buffers[1] },
            DataType::LargeUtf8 => {
                Layout::LargeStrings { offsets: data.buffer(0), bytes: &buffers[1] }
            }
            DataType::Utf8View => {
                let views = &buffers[0].as_chunks().0[data.offset()..];
                Layout::Views { views, buffers: &buffers[1..] }
            }
            DataType::List(_) => Layout::Lists { offsets: data.buffer(0), items: child() },
            DataType::LargeList(_) => {
                Layout::LargeLists { offsets: data.buffer(0), items: child() }
            }
            DataType::ListView(_) => list_views(&DataType::Int32)?,
            DataType::LargeListView(_) => list_views(&DataType::Int64)?,
            &DataType::FixedSizeList(_, size) => {
                let (first, size) = (data.offset(), size.to_usize()?);
                Layout::Rare(Rare::FixedLists { first, size, items: child() })
            }
            DataType::Dictionary(key, _) => {
                Layout::Rare(Rare::Dictionary { keys: integers(data, 0, key)?, values: child() })
            }
            DataType::Null => Layout::Rare(Rare::Nulls),
            kind => Layout::Rare(Rare::Ids(integers(data, 0, kind)?)),
        })
    }

    /// The value at `index`, or `None` if the array is corrupt.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Value<'a, '_>> {
        if self.nulls.is_some_and(|nulls| index < nulls.len() && nulls.is_null(index)) {
            return Some(Value::Null);
        }
        match &self.layout {
            Layout::Strings { offsets, bytes } => string(bytes, span(offsets, index)?),
            Layout::LargeStrings { offsets, bytes } => string(bytes, span(offsets, index)?),
            Layout::Views { views, buffers } => {
                let view = views.get(index)?;
                let field = |at: usize| u32::from_ne_bytes(view.as_chunks().0[at]) as usize;
                let (length, start) = (field(0), field(3));
                if length <= INLINE {
                    string(&view[4..], 0..length)
                } else {
                    string(buffers.get(field(2))?, start..start + length)
                }
            }
            Layout::Lists { offsets, items } => Some(Value::List(items, span(offsets, index)?)),
            Layout::LargeLists { offsets, items } => {
                Some(Value::List(items, span(offsets, index)?))
            }
            Layout::Rare(layout) => layout.get(index),
        }
    }
}

impl<'a> Rare<'a> {
    #[inline(never)]
    fn get(&self, index: usize) -> Option<Value<'a, '_>> {
        Some(match self {
            Self::Ids(ids) => ids(index).map_or(Value::Other, Value::Id),
            Self::Dictionary { keys, values } => values.get(keys(index)?.to_usize()?)?,
            Self::FixedLists { first, size, items } => {
                Value::List(items, (first + index) * size..(first + index + 1) * size)
            }
            Self::ListViews { offsets, sizes, items } => {
                let start = offsets(index)?.to_usize()?;
                Value::List(items, start..start + sizes(index)?.to_usize()?)
            }
            Self::Nulls => Value::Null,
            Self::Other => Value::Other,
        })
    }
}

#[inline(always)]
fn span<T: ArrowNativeType>(offsets: &[T], index: usize) -> Option<Range<usize>> {
    let [start, end] = offsets.get(index..)?.first_chunk()?.map(T::as_usize);
    (start <= end).then_some(start..end)
}

#[inline(always)]
fn string<'a, 'b>(bytes: &'a [u8], span: Range<usize>) -> Option<Value<'a, 'b>> {
    /// Whether the text is short, and ASCII along with what follows it. A fixed length is checked
    /// without a loop, whose end the CPU would guess wrong.
    #[inline(always)]
    fn starts_ascii<const N: usize>(rest: &[u8], length: usize) -> bool {
        length <= N && rest.first_chunk::<N>().is_some_and(|window| window.is_ascii())
    }
    let (text, rest) = (bytes.get(span.clone())?, &bytes[span.start..]);
    let is_ascii = starts_ascii::<64>(rest, text.len())
        || starts_ascii::<INLINE>(rest, text.len())
        || text.is_ascii();
    Some(if is_ascii { Value::Ascii(text) } else { Value::Utf8(rest, text.len()) })
}
