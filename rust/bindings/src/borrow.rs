//! Python's strings, read in place.
#![allow(unsafe_code)]

use std::sync::{Mutex, PoisonError};

use docscore_core::{Batch, Block, Bump, Samples, Text};
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::types::string::PyStringData;

/// A string's own buffer.
#[inline(always)]
pub fn text<'a>(string: &'a Bound<PyString>) -> PyResult<Text<'a>> {
    // SAFETY: `data` needs CPython's layout of a string's header, for which the module is built.
    Ok(match unsafe { string.data() }? {
        PyStringData::Ucs1(symbols) => Text::Latin1(symbols),
        PyStringData::Ucs2(symbols) => Text::Ucs2(symbols),
        PyStringData::Ucs4(symbols) => Text::Ucs4(symbols),
    })
}

/// Samples that keep their strings alive, whatever other threads do to the lists they came from.
#[derive(Default)]
pub struct Held<'a> {
    /// Some of its texts point into `strings` and `arena`, so all leave only by `samples`.
    batch: Batch<'a>,
    strings: Vec<Py<PyString>>,
    /// The lock is never taken: it only lets threads share the rest.
    arena: Mutex<Bump>,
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
        // SAFETY: a string neither moves nor changes while a second reference to it exists, and
        // `strings` keeps this one until `release` has cleared the batch.
        self.batch.push(unsafe { unbound(text(&string)?) });
        self.strings.push(string.unbind());
        Ok(())
    }

    #[inline(always)]
    pub fn push_text(&mut self, text: Text<'a>) {
        self.batch.push(text);
    }

    pub fn push_id(&mut self, id: i64) {
        self.push_made(|arena| Some(Text::id(id, arena)));
    }

    /// Adds the text that `make` puts into this block's arena, if it makes one.
    #[inline(always)]
    pub fn push_made(&mut self, make: impl FnOnce(&Bump) -> Option<Text>) -> Option<()> {
        let text = make(self.arena.get_mut().unwrap_or_else(PoisonError::into_inner))?;
        // SAFETY: an arena's memory stays in place until `release`, which clears the batch first.
        self.batch.push(unsafe { unbound(text) });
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
        self.batch.texts()
    }

    /// Lets go of every sample, and keeps the room for the next ones.
    #[inline]
    pub fn release(&mut self, py: Python) {
        self.batch.clear();
        self.strings.drain(..).for_each(|string| string.drop_ref(py));
        self.arena.get_mut().unwrap_or_else(PoisonError::into_inner).reset();
    }
}

impl Block for Held<'_> {
    #[inline(always)]
    fn samples(&self) -> Samples<'_> {
        self.batch.samples()
    }
}
