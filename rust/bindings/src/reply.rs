//! The answers inside replies.

use docscore_core::reply::{self, Unwrap};
use docscore_core::{Bump, Text, prefetch};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::borrow;
use crate::runtime::run;

/// The replies that are fetched into the cache together.
const BLOCK: usize = 64;

/// A part of a reply as a string. All of it needs no copy.
fn part<'py>(reply: &Bound<'py, PyString>, whole: Text, part: Text) -> PyResult<Bound<'py, PyAny>> {
    match part.len() == whole.len() {
        true => Ok(reply.clone().into_any()),
        false => borrow::new_string(reply.py(), part),
    }
}

/// What follows a reply's reasoning, or None if that never ends.
#[pyfunction]
pub fn after_reasoning<'py>(reply: &Bound<'py, PyString>) -> PyResult<Option<Bound<'py, PyAny>>> {
    let text = borrow::text(reply)?;
    reply::after_reasoning(text).map(|rest| part(reply, text, rest)).transpose()
}

/// Each reply's answer, and the places of those that have none, where empty text stands.
///
/// A value that is no text stays as it is.
#[pyfunction]
pub fn unwrap<'py>(
    replies: &Bound<'py, PyAny>,
    how: &Bound<'py, PyString>,
) -> PyResult<(Bound<'py, PyList>, Vec<usize>)> {
    let (py, how): (_, Unwrap) = (how.py(), pythonize::depythonize(how)?);
    let (answers, mut unanswered, mut arena) = (PyList::empty(py), Vec::new(), Bump::new());
    let (mut replies, mut block) = (replies.try_iter()?, Vec::with_capacity(BLOCK));
    loop {
        block.clear();
        for reply in replies.by_ref().take(BLOCK) {
            // A string's header may end in the next cache line.
            block.push(reply.inspect(|reply| prefetch(reply.as_ptr().wrapping_byte_add(32)))?);
        }
        if block.is_empty() {
            return Ok((answers, unanswered));
        }
        let mut texts = Vec::with_capacity(BLOCK);
        for reply in &block {
            let text = reply.cast().map_or(Ok(Text::Latin1(&[])), borrow::text)?;
            // The search starts at the end.
            let end = text.bytes().as_ptr_range().end;
            [1, 65].into_iter().for_each(|back| prefetch(end.wrapping_sub(back)));
            texts.push(text);
        }
        arena.reset();
        let (arena, texts) = (&mut arena, &texts);
        let cost = texts.iter().map(|text| text.len() / 4).sum();
        let found = run(py, cost, move |_| Ok(how.apply(texts, arena)))?;
        for ((reply, &text), answer) in block.iter().zip(texts).zip(found) {
            match (reply.cast(), answer) {
                (Err(_), _) => answers.append(reply)?,
                (Ok(reply), Some(answer)) => answers.append(part(reply, text, answer)?)?,
                (Ok(_), None) => {
                    unanswered.push(answers.len());
                    answers.append("")?;
                }
            }
        }
        py.check_signals()?;
    }
}
