//! ANLS*, as Python calls it: dicts, lists and tuples become flat samples.

use std::num::NonZero;

use docscore_core::metrics::{AnlsStar, Decision, Mark};
use docscore_core::{Batch, Bump, Error, MAX_DEPTH, MAX_VALUES, Problem};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::borrow;
use crate::runtime::run;

/// The items that are read before they are scored.
const BLOCK: usize = 1 << 17;

enum Item<'py> {
    Text(Bound<'py, PyString>),
    Mark(Mark),
    EndOfPrediction,
    EndOfSample,
}

/// Flat samples, which keep their strings alive.
#[derive(Default)]
struct Reader<'py> {
    items: Vec<Item<'py>>,
    /// The samples read, and where the open side starts.
    samples: usize,
    start: usize,
    /// Numbers the keys that are no texts, by Python's own equality.
    keys: Option<Bound<'py, PyDict>>,
}

impl<'py> Reader<'py> {
    fn sample(&mut self, found: &Bound<'py, PyAny>, truth: &Bound<'py, PyAny>) -> PyResult<()> {
        self.start = self.items.len();
        self.value(found, 0)?;
        self.items.push(Item::EndOfPrediction);
        self.start = self.items.len();
        self.value(truth, 0)?;
        // As in question answering, a list of texts against one text holds alternatives.
        if found.is_instance_of::<PyString>()
            && let [Item::Mark(first), rest @ ..] = &mut self.items[self.start..]
            && let Mark::List(count) = *first
            && rest.iter().all(|item| matches!(item, Item::Text(_)))
        {
            *first = Mark::Options(count);
        }
        self.items.push(Item::EndOfSample);
        self.samples += 1;
        Ok(())
    }

    fn value(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<()> {
        if depth > MAX_DEPTH {
            return Err(self.refuse(Problem::TooDeep));
        }
        // A small object can hold one list many times over, at each of many levels.
        if self.items.len() - self.start > MAX_VALUES {
            return Err(self.refuse(Problem::TooManyValues));
        }
        value.py().check_signals()?;
        if self.plain(value, depth)? {
            return Ok(());
        }
        // numpy's arrays and numbers, as pandas gives them.
        if value.hasattr("tolist")? && self.plain(&value.call_method0("tolist")?, depth)? {
            return Ok(());
        }
        Err(self.refuse(format!(
            "a nested answer holds texts, numbers, None, lists, tuples and dicts, not {}",
            value.get_type().name()?
        )))
    }

    /// Reads a value if it has one of Python's own types.
    fn plain(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<bool> {
        if value.is_instance_of::<PyString>() {
            self.items.push(Item::Text(value.str()?));
        } else if value.is_none() {
            self.items.push(Item::Mark(Mark::Null));
        } else if let Ok(list) = value.cast::<PyList>() {
            // Too long to be scored, it is not copied first.
            if list.len() > MAX_VALUES {
                return Err(self.refuse(Problem::ListTooLong(list.len())));
            }
            self.sequence(Mark::List, &list.to_tuple(), depth)?;
        } else if let Ok(options) = value.cast::<PyTuple>() {
            self.sequence(Mark::Options, options, depth)?;
        } else if let Ok(dict) = value.cast::<PyDict>() {
            self.dict(dict, depth)?;
        } else if let Ok(float) = value.cast::<PyFloat>() {
            self.number(value, float.value())?;
        } else if value.is_instance_of::<PyInt>() {
            let float =
                value.extract().ok().filter(|&float: &f64| value.eq(float).unwrap_or(false));
            self.number(value, float.unwrap_or(f64::NAN))?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn number(&mut self, value: &Bound<'py, PyAny>, float: f64) -> PyResult<()> {
        let text = value.str().map_err(|error| self.refuse(error.value(value.py())))?;
        self.items.extend([Item::Mark(Mark::Number(float)), Item::Text(text)]);
        Ok(())
    }

    fn sequence(
        &mut self,
        mark: fn(usize) -> Mark,
        items: &Bound<'py, PyTuple>,
        depth: usize,
    ) -> PyResult<()> {
        self.items.push(Item::Mark(mark(items.len())));
        items.iter().try_for_each(|item| self.value(&item, depth + 1))
    }

    fn dict(&mut self, dict: &Bound<'py, PyDict>, depth: usize) -> PyResult<()> {
        // Reading may run Python code, which could change the dict. A subclass may have its
        // own order.
        let entries = match dict.is_exact_instance_of::<PyDict>() {
            true => dict.copy()?,
            false => dict.py().get_type::<PyDict>().call1((dict,))?.cast_into()?,
        };
        self.items.push(Item::Mark(Mark::Dict(entries.len())));
        for (key, value) in &entries {
            let key = match key.cast::<PyString>() {
                Ok(text) => Item::Text(text.clone()),
                Err(_) => {
                    let keys = self.keys.get_or_insert_with(|| PyDict::new(key.py()));
                    let number = keys.call_method1("setdefault", (&key, keys.len()))?;
                    Item::Mark(Mark::Key(number.extract()?))
                }
            };
            self.items.push(key);
            self.value(&value, depth + 1)?;
        }
        Ok(())
    }

    fn refuse(&self, reason: impl std::fmt::Display) -> PyErr {
        PyValueError::new_err(format!("sample {}: {reason}", self.samples))
    }

    fn batch<'a>(&'a self, arena: &'a Bump) -> PyResult<Batch<'a>> {
        let mut batch = Batch::default();
        for item in &self.items {
            match item {
                Item::Text(string) => batch.push(borrow::text(string)?),
                Item::Mark(mark) => batch.push(mark.text(arena)),
                Item::EndOfPrediction => batch.end_prediction(),
                Item::EndOfSample => batch.end_sample(),
            }
        }
        Ok(batch)
    }
}

#[pyclass(frozen, module = "docscore._native")]
#[derive(Default)]
pub struct Nested(AnlsStar);

impl Nested {
    /// One sample's score and, if asked for, its decisions.
    fn single<'py>(
        &self,
        prediction: &Bound<'py, PyAny>,
        truth: &Bound<'py, PyAny>,
        explains: bool,
    ) -> PyResult<(f64, Vec<Decision>)> {
        let (mut reader, arena) = (Reader::default(), Bump::new());
        reader.sample(prediction, truth)?;
        let batch = reader.batch(&arena)?;
        let sample = batch.samples().next().expect("the sample just read");
        run(prediction.py(), batch.texts.iter().map(|text| text.len() + 1).sum(), |scorer| {
            let score = scorer.one(&self.0, sample)?;
            Ok((
                score,
                if explains { self.0.explain(&mut scorer.context(), sample)? } else { vec![] },
            ))
        })
    }
}

#[pymethods]
impl Nested {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Lets its `one` be pickled for another process.
    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Bound<'py, PyTuple> {
        PyTuple::empty(py)
    }

    /// Each sample's score.
    fn counts<'py>(
        &self,
        predictions: Vec<Bound<'py, PyAny>>,
        references: Vec<Bound<'py, PyAny>>,
        workers: Option<NonZero<usize>>,
        py: Python<'py>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (mut reader, mut scores) = (Reader::default(), Vec::new());
        for (prediction, truth) in predictions.iter().zip(&references) {
            reader.sample(prediction, truth)?;
            if reader.items.len() < BLOCK && reader.samples < predictions.len() {
                continue;
            }
            let (arena, done) = (Bump::new(), scores.len());
            let batch = reader.batch(&arena)?;
            let block = run(py, usize::MAX, |scorer| {
                Ok(scorer.score(&self.0, &batch, workers).map_err(|error| match error {
                    Error::Sample { index, problem } => {
                        Error::Sample { index: done + index, problem }
                    }
                    error => error,
                })?)
            })?;
            scores.extend(block.counts);
            reader.items.clear();
        }
        Ok(PyArray1::from_vec(py, scores))
    }

    fn one<'py>(
        &self,
        prediction: &Bound<'py, PyAny>,
        references: &Bound<'py, PyAny>,
    ) -> PyResult<f64> {
        Ok(self.single(prediction, references, false)?.0)
    }

    /// The score, with its decisions in prefix order: an option's place, a list's matched pairs, or
    /// a key's score.
    fn explain<'py>(
        &self,
        prediction: &Bound<'py, PyAny>,
        references: &Bound<'py, PyAny>,
    ) -> PyResult<(f64, Vec<Py<PyAny>>)> {
        let (py, (score, decisions)) =
            (prediction.py(), self.single(prediction, references, true)?);
        let decisions = decisions.into_iter().map(|decision| match decision {
            Decision::Option(place) => place.into_py_any(py),
            Decision::Matching(pairs) => pairs.into_py_any(py),
            Decision::Key(score) => score.into_py_any(py),
        });
        Ok((score, decisions.collect::<PyResult<_>>()?))
    }
}
