//! Python's lists as blocks of samples.

use std::time::{Duration, Instant};

use docscore_core::{Shape, Source};
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyByteArray, PyBytes, PyFloat, PyFrozenSet, PyList, PyMapping, PySet, PyString,
};

use crate::borrow::Held;
use crate::runtime::Failure;

/// The texts of a block, at first. So few stay in the cache from their borrowing to their release.
const BLOCK: usize = 2048;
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

    fn takes_text(self) -> bool {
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
            for item in list {
                self.read_item(item, index, held)?;
            }
        } else {
            self.read_iterable(&value, index, held)?;
        }
        if self.is_prediction {
            held.end_prediction()
        } else {
            held.end_sample()
        };
        Ok(())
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
        let (takes_ids, name) = (self.shape == Shape::Sequence, self.name());
        if takes_ids
            && !item.is_instance_of::<PyBool>()
            && let Ok(id) = item.extract()
        {
            held.push_id(id);
            return Ok(());
        }
        let wanted = if takes_ids { "text or a 64-bit integer" } else { "text" };
        Err(refuse(index, &format!("each item of the {name} must be {wanted}"), item))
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
            && let Ok(mut items) = value.try_iter()
        {
            return items.try_for_each(|item| self.read_item(item?, index, held));
        }
        let wanted = match self.shape {
            Shape::Answer if self.takes_list() => "text or a list of texts",
            Shape::Answer | Shape::Page => "text",
            Shape::List => "a list of texts",
            Shape::Sequence => "a list of lines or of integer ids",
        };
        Err(refuse(index, &format!("the {} must be {wanted}", self.name()), value))
    }

    fn name(self) -> &'static str {
        if self.is_prediction { "prediction" } else { "reference" }
    }
}

#[cold]
fn refuse(index: usize, rule: &str, value: &Bound<PyAny>) -> PyErr {
    let found = match value.cast::<PyFloat>() {
        Ok(number) if number.value().is_nan() => "NaN".into(),
        _ if value.is_none() => "None".into(),
        _ => value.get_type().name().map_or_else(|_| "this type".into(), |name| name.to_string()),
    };
    PyTypeError::new_err(format!("sample {index}: {rule}, not {found}"))
}

/// A list of predictions, and an equally long list of references.
pub struct Columns {
    lists: [Py<PyList>; 2],
    sides: [Side; 2],
    pub length: usize,
    done: usize,
    block: usize,
    spent: Vec<Held>,
}

impl Columns {
    pub fn new(shape: Shape, predictions: Bound<PyList>, references: Bound<PyList>) -> Self {
        let length = predictions.len();
        let lists = [predictions.unbind(), references.unbind()];
        Self { lists, sides: Side::both(shape), length, done: 0, block: BLOCK, spent: Vec::new() }
    }

    pub fn release(&mut self, py: Python) {
        self.spent.iter_mut().for_each(|held| held.release(py));
    }

    fn borrow(&mut self, py: Python) -> PyResult<Held> {
        py.check_signals()?;
        self.release(py);
        let mut held = self.spent.pop().unwrap_or_default();
        let [mut predictions, mut references] =
            self.lists.each_ref().map(|list| list.bind(py).iter().skip(self.done));
        for index in self.done..self.length.min(self.done + self.block) {
            let (Some(prediction), Some(reference)) = (predictions.next(), references.next())
            else {
                return Err(PyRuntimeError::new_err("a batch changed size while it was scored"));
            };
            self.sides[0].read(prediction, index, &mut held)?;
            self.sides[1].read(reference, index, &mut held)?;
            self.done = index + 1;
            if held.texts() >= self.block {
                break;
            }
        }
        Ok(held)
    }
}

impl Source for Columns {
    type Block = Held;
    type Error = Failure;

    fn fetch(&mut self) -> Result<Option<Held>, Failure> {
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

    fn take_back(&mut self, block: Held) {
        self.spent.push(block);
    }
}
