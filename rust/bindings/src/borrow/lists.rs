//! The usual input, plain lists of plain strings, borrowed in two tight loops. That takes 37%
//! off short English answers.
//!
//! A large batch is spread over memory, and each of a list, its array and its strings is found only
//! through the one before. Unannounced, those cache misses take longer than the scoring. So the
//! first loop only gathers addresses, both fetch ahead, and the scorer fetches the next block.

use std::mem::MaybeUninit;
use std::ops::Range;

use docscore_core::{Text, prefetch as fetch};
use pyo3::ffi::{self, PyListObject, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::{Borrowed, buffer, is_ready};

type Object = *mut PyObject;

/// How many objects the fetching leads by.
const LEAD: usize = 32;
/// Lists of up to this many items are copied without a loop, whose end would be mispredicted.
const FEW: usize = 3;
/// A longer list is left to the general reader, which may refuse it before it takes any memory.
const MANY: usize = 1 << 16;

/// The items of a plain list.
///
/// # Safety
/// `object` must be alive, and no Python code may run while the result is in use.
#[inline(always)]
unsafe fn items<'a>(object: Object) -> Option<&'a [Object]> {
    // SAFETY: a list's array holds as many objects as its size says, and is null only for none.
    unsafe {
        (ffi::PyList_CheckExact(object) != 0).then(|| match ffi::Py_SIZE(object) as usize {
            0 => &[],
            size => std::slice::from_raw_parts((*object.cast::<PyListObject>()).ob_item, size),
        })
    }
}

/// Writes the items of the list `column[index]` to `space`. Returns their number, unless it is no
/// list or they do not fit.
///
/// # Safety
/// As for [`items`], of every object in `column`.
#[inline(always)]
unsafe fn copy_items(
    column: &[Object],
    index: usize,
    space: &mut [MaybeUninit<Object>],
) -> Option<usize> {
    if let Some(&ahead) = column.get(index + 2 * LEAD) {
        fetch(ahead);
        fetch(ahead.wrapping_byte_add(size_of::<PyListObject>() - 1));
        // SAFETY: the caller vouches for every object in the column.
        unsafe { items(column[index + LEAD]) }.inspect(|items| fetch(items.as_ptr()));
    }
    // SAFETY: as above.
    let items = unsafe { items(column[index]) }?;
    if let (count @ 1..=FEW, Some(space)) = (items.len(), space.first_chunk_mut::<FEW>()) {
        *space = [items[0], items[count / 2], items[count - 1]].map(MaybeUninit::new);
    } else {
        space.get_mut(..items.len())?.write_copy_of_slice(items);
    }
    Some(items.len())
}

impl Borrowed<'_> {
    /// Fills an empty block with about `texts` texts, from the samples `range` of two lists. A side
    /// holds lists where `nested` says so, or else strings. Returns how many samples that took:
    /// none if anything is unusual.
    pub fn fill(
        &mut self,
        lists: [&Bound<PyList>; 2],
        nested: [bool; 2],
        range: Range<usize>,
        texts: usize,
    ) -> usize {
        assert!(
            self.strings.is_empty() && self.batch.texts.is_empty() && self.batch.ends.is_empty()
        );
        // Without the interpreter's lock, other threads could change the lists meanwhile.
        if cfg!(Py_GIL_DISABLED) {
            return 0;
        }
        // SAFETY: the lists are alive and keep all that they hold alive, since this thread has the
        // interpreter's lock and runs no Python code until it has its own references.
        let all_text = unsafe {
            let [Some(predictions), Some(references)] =
                lists.map(|list| items(list.as_ptr())?.get(range.clone()))
            else {
                return 0;
            };
            let first = [predictions, references]
                .map(|column| column.first().and_then(|&first| items(first)));
            let texts = texts.min(range.len() * (2 + 4 * FEW))
                + first.iter().flatten().map(|items| items.len().min(MANY)).sum::<usize>();
            match nested {
                [false, false] => self.gather::<false, false>(predictions, references, texts),
                [false, true] => self.gather::<false, true>(predictions, references, texts),
                _ => self.gather::<true, true>(predictions, references, texts),
            }
            let taken = self.batch.ends.len();
            for column in
                lists.iter().filter_map(|list| items(list.as_ptr())?.get(range.start + taken..))
            {
                self.upcoming.extend_from_slice(&column[..taken.min(column.len())]);
            }
            self.hold()
        };
        if !all_text {
            self.release(lists[0].py());
        }
        self.batch.ends.len()
    }

    /// Lists the objects that should be strings, and where each side ends, as far as that goes.
    ///
    /// # Safety
    /// As for [`items`], of every object in the columns. [`Self::hold`] must follow.
    #[inline(never)]
    unsafe fn gather<const NESTED_PREDICTIONS: bool, const NESTED_REFERENCES: bool>(
        &mut self,
        predictions: &[Object],
        references: &[Object],
        texts: usize,
    ) {
        self.strings.reserve(texts);
        self.batch.ends.reserve(predictions.len());
        let (space, ends) =
            (&mut self.strings.spare_capacity_mut()[..texts], self.batch.ends.spare_capacity_mut());
        let (mut samples, mut end) = (0, 0);
        let mut add = |nested: bool, column: &[Object], index: usize, start: usize| match nested {
            // SAFETY: the caller vouches for every object in the column.
            true => unsafe { copy_items(column, index, space.get_mut(start..)?) }
                .map(|count| start + count),
            false => {
                space.get_mut(start).map(|place| place.write(column[index])).and(Some(start + 1))
            }
        };
        while samples < predictions.len().min(references.len()).min(ends.len())
            && let Some(middle) = add(NESTED_PREDICTIONS, predictions, samples, end)
            && let Some(last) = add(NESTED_REFERENCES, references, samples, middle)
        {
            ends[samples].write([middle, last]);
            (samples, end) = (samples + 1, last);
        }
        // SAFETY: both vectors were empty, and so many of their places are written now.
        unsafe {
            self.strings.set_len(end);
            self.batch.ends.set_len(samples);
        }
    }

    /// Takes a reference to each gathered object, and its text. Returns whether all have one.
    ///
    /// # Safety
    /// The gathered objects must still be alive.
    #[inline(never)]
    unsafe fn hold(&mut self) -> bool {
        let (objects, mut all_text, mut size) = (&self.strings[..], true, self.strings.len());
        objects.iter().take(2 * LEAD).for_each(|&object| fetch(object));
        self.batch.texts.reserve(objects.len());
        let places = self.batch.texts.spare_capacity_mut();
        for (at, (&object, place)) in objects.iter().zip(places).enumerate() {
            if let Some(&ahead) = objects.get(at + 2 * LEAD) {
                fetch(ahead);
                fetch(ahead.wrapping_byte_add(64));
            }
            // SAFETY: the object is alive. A string neither moves nor changes while a second
            // reference to it exists, and `strings` keeps that until `release` clears the batch.
            let text = unsafe {
                ffi::Py_INCREF(object);
                let is_text = ffi::PyUnicode_CheckExact(object) != 0;
                // The usual kind, which one test of the header tells.
                #[cfg(not(Py_3_14))]
                if is_text && ffi::PyUnicode_IS_COMPACT_ASCII(object) != 0 {
                    let (start, length) = (
                        object.cast::<ffi::PyASCIIObject>().add(1),
                        ffi::PyUnicode_GET_LENGTH(object) as usize,
                    );
                    size += length;
                    place.write(Text::Latin1(std::slice::from_raw_parts(start.cast(), length)));
                    continue;
                }
                if !is_text || !is_ready(object) {
                    all_text = false;
                    place.write(Text::Latin1(&[]));
                    continue;
                }
                buffer(object)
            };
            // The rest of a wide answer arrives by the time it is scored.
            if let Text::Ucs2(symbols) = text {
                fetch(symbols.as_ptr().wrapping_add(symbols.len() / 2));
                fetch(symbols.as_ptr_range().end);
            }
            size += text.len();
            place.write(text);
        }
        // SAFETY: the vector was empty, and has a text for each object now.
        unsafe { self.batch.texts.set_len(objects.len()) };
        self.size = size;
        all_text
    }
}
