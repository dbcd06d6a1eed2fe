//! Python's strings, read in place.
#![allow(unsafe_code)]

mod lists;
mod stretch;

use std::slice::from_raw_parts;

use docscore_core::{Batch, Block, Bump, Samples, Text};
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyString;

pub use self::stretch::{Room, Stretch};
use crate::utf8::Decoder;

/// Whether a string has its buffer yet. Before Python 3.12, old extensions could leave it without.
///
/// # Safety
/// `string` must be a live `str`.
#[inline(always)]
unsafe fn is_ready(_string: *mut PyObject) -> bool {
    #[cfg(not(Py_3_12))]
    // SAFETY: the caller vouches for the string.
    return unsafe { ffi::PyUnicode_IS_READY(_string) != 0 };
    #[cfg(Py_3_12)]
    true
}

/// # Safety
/// `string` must be a `str` that is ready, and alive for as long as the result is used.
#[inline(always)]
unsafe fn buffer<'a>(string: *mut PyObject) -> Text<'a> {
    // SAFETY: the buffer holds as many elements of the string's kind as its length says.
    unsafe {
        let (data, length) =
            (ffi::PyUnicode_DATA(string), ffi::PyUnicode_GET_LENGTH(string) as usize);
        match ffi::PyUnicode_KIND(string) {
            ffi::PyUnicode_1BYTE_KIND => Text::Latin1(from_raw_parts(data.cast(), length)),
            ffi::PyUnicode_2BYTE_KIND => Text::Ucs2(from_raw_parts(data.cast(), length)),
            _ => Text::Ucs4(from_raw_parts(data.cast(), length)),
        }
    }
}

/// A string's own buffer.
#[inline(always)]
pub fn text<'a>(string: &'a Bound<PyString>) -> PyResult<Text<'a>> {
    // SAFETY: the string outlives the result, and `data` makes it ready.
    unsafe {
        if !is_ready(string.as_ptr()) {
            string.data()?;
        }
        Ok(buffer(string.as_ptr()))
    }
}

/// Samples that keep their strings alive, whatever other threads do to the lists they came from.
#[derive(Default)]
pub struct Held<'a> {
    /// Some of its texts point into `strings`, `arena` and `decoded`, so all leave only by `samples`.
    batch: Batch<'a>,
    /// Each is an owned reference.
    strings: Vec<*mut PyObject>,
    /// Where the next block's samples were when this one was filled. Never followed.
    coming: Vec<*mut PyObject>,
    size: usize,
    arena: Bump,
    /// The decoded predictions and references of Arrow's stretches.
    decoded: [Decoder; 2],
}

/// # Safety
/// The result must not be used once the text's memory is gone.
#[inline(always)]
unsafe fn unbound(text: Text) -> Text<'static> {
    // SAFETY: only the lifetime changes.
    unsafe { std::mem::transmute::<Text, Text<'static>>(text) }
}

impl<'a> Held<'a> {
    #[inline(always)]
    pub fn push(&mut self, string: Bound<PyString>) -> PyResult<()> {
        let text = text(&string)?;
        // SAFETY: a string neither moves nor changes while a second reference to it exists, and
        // `strings` keeps this one until `release` has cleared the batch.
        self.push_text(unsafe { unbound(text) });
        self.strings.push(string.into_ptr());
        Ok(())
    }

    #[inline(always)]
    pub fn push_text(&mut self, text: Text<'a>) {
        self.size += text.len() + 1;
        self.batch.push(text);
    }

    pub fn push_id(&mut self, id: i64) {
        self.push_made(|arena| Some(Text::id(id, arena)));
    }

    /// Adds the text that `make` puts into this block's arena, if it makes one.
    #[inline(always)]
    pub fn push_made(&mut self, make: impl FnOnce(&Bump) -> Option<Text>) -> Option<()> {
        let text = make(&self.arena)?;
        // SAFETY: an arena's memory stays in place until `release`, which clears the batch first.
        let text = unsafe { unbound(text) };
        self.push_text(text);
        Some(())
    }

    #[inline(always)]
    pub fn end_prediction(&mut self) {
        self.batch.end_prediction();
    }

    #[inline(always)]
    pub fn end_sample(&mut self) {
        self.batch.end_sample();
    }

    #[inline(always)]
    pub fn texts(&self) -> usize {
        self.batch.texts.len()
    }

    /// Lets go of every sample, and keeps the room for the next ones.
    #[inline]
    pub fn release(&mut self, _attached: Python) {
        self.batch.clear();
        self.coming.clear();
        self.size = 0;
        // SAFETY: this thread is attached, and each reference is given up once.
        self.strings.drain(..).for_each(|string| unsafe { ffi::Py_DECREF(string) });
        self.arena.reset();
        self.decoded.iter_mut().for_each(Decoder::clear);
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        if !self.strings.is_empty() {
            Python::try_attach(|py| self.release(py));
        }
    }
}

// SAFETY: the pointers in `strings` are followed only by a thread that is attached.
unsafe impl Send for Held<'_> {}
// SAFETY: a shared reference reaches only the texts, which nothing changes.
unsafe impl Sync for Held<'_> {}

impl Block for Held<'_> {
    #[inline(always)]
    fn samples(&self) -> Samples<'_> {
        self.batch.samples()
    }

    fn joined(&self) -> [&[u16]; 2] {
        self.decoded.each_ref().map(Decoder::codes)
    }

    fn coming(&self) -> &[*const u8] {
        // SAFETY: thin pointers all have one layout.
        unsafe { from_raw_parts(self.coming.as_ptr().cast(), self.coming.len()) }
    }

    #[inline(always)]
    fn size(&self) -> usize {
        self.size
    }
}
