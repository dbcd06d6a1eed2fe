//! Python's lists and Arrow's columns as blocks of samples.

mod arrow;
mod capsule;
mod layout;

use std::time::{Duration, Instant};

use arrow_data::ArrayData;
use docscore_core::{Block, MAX_ITEMS, Shape, Source};
use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyFloat, PyFrozenSet, PyList, PyMapping, PySet, PyString,
};

use crate::borrow::Held;
use crate::runtime::Failure;

/// The texts of a block, at first. So few stay in the cache from their borrowing to their release.
const BLOCK: usize = 1024;
/// The characters of a block per text that it may hold, where they may have been decoded.
const DECODED: usize = 64;
/// A longer wait for the interpreter means that another thread is busy in it.
const CONTENDED: Duration = Duration::from_millis(1);

/// Reads one side of each sample.
#[derive(Clone, Copy)]
pub struct Side {
    shape: Shape,
    is_prediction: bool,
}

impl Side {
    pub fn both(shape: Shape) -> [Self; 2] {
        [true, false].map(|is_prediction| Self { shape, is_prediction })
    }

    pub fn takes_text(self) -> bool {
        matches!(self.shape, Shape::Answer | Shape::Page)
    }

    fn takes_list(self) -> bool {
        !(self.takes_text() && self.is_prediction)
    }

    /// Adds this side of sample `index`.
    #[inline(always)]
    pub fn read(self, value: Bound<PyAny>, index: usize, held: &mut Held) -> PyResult<()> {
        if self.takes_text() && value.is_instance_of::<PyString>() {
            held.push(value.cast_into()?)?;
        } else if self.takes_list()
            && let Ok(list) = value.cast_exact::<PyList>()
        {
            self.check_items(list.len(), index)?;
            for item in list {
                self.read_item(item, index, held)?;
            }
        } else {
            self.read_iterable(&value, index, held)?;
        }
        self.end(held);
        Ok(())
    }

    /// Refuses a list that is over the limit before it is read: it may be huge, or endless.
    #[inline(always)]
    fn check_items(self, count: usize, index: usize) -> PyResult<()> {
        if self.shape == Shape::List && count > MAX_ITEMS {
            let why = format!("the {} is a list over the limit of 2,000 items", self.name());
            return Err(PyValueError::new_err(format!("sample {index}: {why}")));
        }
        Ok(())
    }

    #[inline(always)]
    fn end(self, held: &mut Held) {
        if self.is_prediction { held.end_prediction() } else { held.end_sample() }
    }

    #[inline(always)]
    fn read_item(self, item: Bound<PyAny>, index: usize, held: &mut Held) -> PyResult<()> {
        if item.is_instance_of::<PyString>() {
            held.push(item.cast_into()?)
        } else {
            self.read_id(&item, index, held)
        }
    }

    #[inline(never)]
    fn read_id(self, item: &Bound<PyAny>, index: usize, held: &mut Held) -> PyResult<()> {
        if self.shape == Shape::Sequence
            && !item.is_instance_of::<PyBool>()
            && let Ok(id) = item.extract()
        {
            held.push_id(id);
            return Ok(());
        }
        Err(refuse(index, &self.item_rule(), &kind(item)))
    }

    #[inline(never)]
    fn read_iterable(self, value: &Bound<PyAny>, index: usize, held: &mut Held) -> PyResult<()> {
        let is_set = value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>();
        let misleads = value.is_instance_of::<PyString>()
            || value.is_instance_of::<PyBytes>()
            || value.is_instance_of::<PyByteArray>()
            || value.is_instance_of::<PyMapping>()
            || is_set && !self.takes_text();
        if self.takes_list()
            && !misleads
            && let Ok(items) = value.try_iter()
        {
            return items.zip(1..).try_for_each(|(item, count)| {
                self.check_items(count, index)?;
                self.read_item(item?, index, held)
            });
        }
        Err(refuse(index, &self.rule(), &kind(value)))
    }

    fn rule(self) -> String {
        let wanted = match self.shape {
            Shape::Answer if self.takes_list() => "text or a list of texts",
            Shape::Answer | Shape::Page => "text",
            Shape::List => "a list of texts",
            Shape::Sequence => "a list of lines or of integer ids",
        };
        format!("the {} must be {wanted}", self.name())
    }

    fn item_rule(self) -> String {
        let wanted =
            if self.shape == Shape::Sequence { "text or a 64-bit integer" } else { "text" };
        format!("each item of the {} must be {wanted}", self.name())
    }

    fn name(self) -> &'static str {
        if self.is_prediction { "prediction" } else { "reference" }
    }
}

#[cold]
fn kind(value: &Bound<PyAny>) -> String {
    match value.cast::<PyFloat>() {
        Ok(number) if number.value().is_nan() => "NaN".into(),
        _ if value.is_none() => "None".into(),
        _ => value.get_type().name().map_or_else(|_| "this type".into(), |name| name.to_string()),
    }
}

#[cold]
fn refuse(index: usize, rule: &str, found: &str) -> PyErr {
    PyTypeError::new_err(format!("sample {index}: {rule}, not {found}"))
}

/// One side of a batch.
pub enum Column {
    List(Py<PyList>),
    Arrow(Vec<ArrayData>),
}

impl Column {
    pub fn new(column: Bound<PyAny>) -> PyResult<Self> {
        match column.cast_into() {
            Ok(list) => Ok(Self::List(list.unbind())),
            Err(other) => capsule::chunks(&other.into_inner()).map(Self::Arrow),
        }
    }
}

enum Reader<'a> {
    List(&'a Py<PyList>),
    Arrow(arrow::Rows<'a>),
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn read(&mut self, py: Python, side: Side, index: usize, held: &mut Held<'a>) -> PyResult<()> {
        match self {
            Self::List(list) => {
                side.read(list.bind(py).get_item(index).map_err(|_| resized())?, index, held)
            }
            Self::Arrow(rows) => rows.read(side, index, held),
        }
    }
}

#[cold]
fn resized() -> PyErr {
    PyRuntimeError::new_err("a batch changed size while it was scored")
}

/// A column of predictions, and an equally long column of references.
pub struct Columns<'a> {
    readers: [Reader<'a>; 2],
    sides: [Side; 2],
    length: usize,
    done: usize,
    block: usize,
    spent: Vec<Held<'a>>,
}

impl<'a> Columns<'a> {
    pub fn new(shape: Shape, columns: &'a [Column; 2], length: usize) -> Self {
        let readers = columns.each_ref().map(|column| match column {
            Column::List(list) => Reader::List(list),
            Column::Arrow(chunks) => Reader::Arrow(arrow::Rows::new(chunks)),
        });
        Self { readers, sides: Side::both(shape), length, done: 0, block: BLOCK, spent: Vec::new() }
    }

    pub fn release(&mut self, py: Python) {
        self.spent.iter_mut().for_each(|held| held.release(py));
    }

    fn borrow(&mut self, py: Python) -> PyResult<Held<'a>> {
        py.check_signals()?;
        self.release(py);
        let mut held = self.spent.pop().unwrap_or_default();
        if self.fill(py, &mut held) < self.block / 8 {
            self.borrow_any(py, &mut held)?;
        }
        Ok(held)
    }

    /// Borrows plain samples for as long as they look like the next one. Returns the texts held.
    fn fill(&mut self, py: Python, held: &mut Held<'a>) -> usize {
        if let [Reader::Arrow(predictions), Reader::Arrow(references)] = &mut self.readers {
            let most = (self.block / 2).min(self.length - self.done);
            self.done += arrow::Rows::fill([predictions, references], self.sides, most, held);
            return held.texts();
        }
        let [Reader::List(predictions), Reader::List(references)] = self.readers else { return 0 };
        let lists = [predictions.bind(py), references.bind(py)];
        let is_text =
            lists[1].get_item(self.done).is_ok_and(|next| next.is_instance_of::<PyString>());
        let nested = [self.sides[0].takes_list(), !(self.sides[1].takes_text() && is_text)];
        self.done += held.fill(
            lists,
            nested,
            self.done..self.length.min(self.done + self.block),
            self.block,
        );
        held.texts()
    }

    #[inline(never)]
    fn borrow_any(&mut self, py: Python, held: &mut Held<'a>) -> PyResult<()> {
        for index in self.done..self.length.min(self.done + self.block) {
            self.readers[0].read(py, self.sides[0], index, held)?;
            self.readers[1].read(py, self.sides[1], index, held)?;
            self.done = index + 1;
            if held.texts() >= self.block || held.size() >= self.block * DECODED {
                break;
            }
        }
        Ok(())
    }
}

impl<'a> Source for Columns<'a> {
    type Block = Held<'a>;
    type Error = Failure;

    fn fetch(&mut self) -> Result<Option<Held<'a>>, Failure> {
        if self.done == self.length {
            return Ok(None);
        }
        let asked = Instant::now();
        Python::attach(|py| {
            if asked.elapsed() > CONTENDED {
                self.block = (self.block * 16).min(1 << 20);
            }
            self.borrow(py).map(Some).map_err(Failure::Python)
        })
    }

    fn take_back(&mut self, block: Held<'a>) {
        self.spent.push(block);
    }
}
