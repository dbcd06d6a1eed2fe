//! The usual input, plain lists of plain strings, borrowed in two tight loops.
//!
//! A large batch is spread over memory, and each of a list, its array and its strings is found only
//! through the one before. Unannounced, those cache misses take longer than the scoring. So the
//! first loop only gathers addresses, and both fetch ahead.

use std::ops::Range;
use std::ptr::null_mut;

use docscore_core::Text;
use pyo3::ffi::{self, PyListObject, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::{Held, buffer, is_ready};

/// How many objects the fetching leads by.
const LEAD: usize = 12;
/// Lists of up to this many items are copied without a loop, whose end would be mispredicted.
const FEW: usize = 4;

/// What one side of a sample may be.
#[derive(Clone, Copy)]
pub struct Form {
    pub text: bool,
    pub list: bool,
}

#[inline(always)]
fn fetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint, and never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// The items of a plain list.
///
/// # Safety
/// `object` must be alive, and no Python code may run while the result is in use.
#[inline(always)]
unsafe fn items<'a>(object: *mut PyObject) -> Option<&'a [*mut PyObject]> {
    // SAFETY: a list's array holds as many objects as its size says, and is null only for none.
    unsafe {
        (ffi::PyList_CheckExact(object) != 0).then(|| match ffi::Py_SIZE(object) as usize {
            0 => &[],
            size => std::slice::from_raw_parts((*object.cast::<PyListObject>()).ob_item, size),
        })
    }
}

impl Held<'_> {
    /// Fills an empty block with about `texts` texts, from the samples `range` of two lists.
    /// Returns how many samples that took, or `None`, with the block empty, if anything is unusual.
    pub fn fill(
        &mut self,
        lists: [&Bound<PyList>; 2],
        forms: [Form; 2],
        range: Range<usize>,
        texts: usize,
    ) -> Option<usize> {
        // Without the interpreter's lock, other threads could change the lists meanwhile.
        if cfg!(Py_GIL_DISABLED) {
            return None;
        }
        let mut objects = Vec::with_capacity(texts.min(2 * FEW * range.len()) + 2 * LEAD);
        // SAFETY: the lists are alive and keep all that they hold alive, since this thread has the
        // interpreter's lock and runs no Python code until it has its own references.
        let filled = unsafe {
            let [predictions, references] =
                lists.map(|list| items(list.as_ptr())?.get(range.clone()));
            self.gather([predictions?, references?], forms, texts, &mut objects)
                .and_then(|()| self.hold(lists[0].py(), &mut objects))
        };
        if filled.is_none() {
            self.release(lists[0].py());
        }
        filled.map(|()| self.batch.ends.len())
    }

    /// Lists the objects that should be strings, and notes where each side ends.
    ///
    /// # Safety
    /// As for [`items`], of every object in `columns`.
    #[inline(never)]
    unsafe fn gather(
        &mut self,
        columns: [&[*mut PyObject]; 2],
        forms: [Form; 2],
        texts: usize,
        objects: &mut Vec<*mut PyObject>,
    ) -> Option<()> {
        let [predictions, references] = columns;
        for (index, (&prediction, &reference)) in predictions.iter().zip(references).enumerate() {
            let mut add = |object, column: &[*mut PyObject], form: Form| {
                if form.list
                    && let Some(ahead) = column.get(index..=index + 2 * LEAD)
                {
                    fetch(ahead[2 * LEAD]);
                    fetch(ahead[2 * LEAD].wrapping_byte_add(size_of::<PyListObject>() - 1));
                    // SAFETY: the caller vouches for every object in the column.
                    unsafe { items(ahead[LEAD]) }.inspect(|items| fetch(items.as_ptr()));
                }
                // SAFETY: as above.
                match form.list.then(|| unsafe { items(object) }).flatten() {
                    Some(items) if (1..=FEW).contains(&items.len()) => {
                        let end = objects.len() + items.len();
                        objects.extend_from_slice(&std::array::from_fn::<_, FEW, _>(|at| {
                            items[at.min(items.len() - 1)]
                        }));
                        objects.truncate(end);
                    }
                    Some(items) => objects.extend_from_slice(items),
                    None if form.text => objects.push(object),
                    None => return None,
                }
                Some(objects.len())
            };
            let ends =
                [add(prediction, predictions, forms[0])?, add(reference, references, forms[1])?];
            self.batch.ends.push(ends);
            if ends[1] >= texts {
                break;
            }
        }
        Some(())
    }

    /// Takes a reference to each string, and its text.
    ///
    /// # Safety
    /// Every one of `objects` must be alive.
    #[inline(never)]
    unsafe fn hold(&mut self, py: Python, objects: &mut Vec<*mut PyObject>) -> Option<()> {
        let count = objects.len();
        objects.resize(count + 2 * LEAD, null_mut());
        let mut all_text = true;
        self.batch.texts.extend(objects.iter().zip(&objects[2 * LEAD..]).map(
            |(&object, &ahead)| {
                fetch(ahead);
                fetch(ahead.wrapping_byte_add(64));
                // SAFETY: the object is alive. A string neither moves nor changes while a second
                // reference to it exists, and `strings` keeps that until `release` clears the batch.
                let text = unsafe {
                    ffi::Py_INCREF(object);
                    (ffi::PyUnicode_CheckExact(object) != 0 && is_ready(object))
                        .then(|| buffer(object))
                };
                all_text &= text.is_some();
                let text = text.unwrap_or(Text::Latin1(&[]));
                // The end of a longer text arrives by the time it is scored.
                fetch(text.bytes().as_ptr().wrapping_add(text.bytes().len() / 2));
                fetch(text.bytes().as_ptr_range().end);
                text
            },
        ));
        // SAFETY: each takes over the reference that was added above.
        self.strings.extend(
            objects[..count]
                .iter()
                .map(|&object| unsafe { Bound::from_owned_ptr(py, object) }.unbind()),
        );
        all_text.then_some(())
    }
}
