//! A metric of the core, as Python calls it.

use std::cell::Cell;
use std::num::NonZero;

use docscore_core::{Block, Metric, Sample};
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::borrow::{self, Held};
use crate::columns::{Column, Columns, Side};
use crate::runtime::run;
use crate::settings::Settings;

/// The most references that `one` keeps on the stack.
const FEW: usize = 4;

thread_local! {
    /// Room for one sample, so that `one` allocates nothing.
    static ROOM: Cell<Option<Box<Held<'static>>>> = const { Cell::new(None) };
}

#[pyclass(frozen, module = "docscore._native")]
pub struct Kernel {
    metric: Box<dyn Metric>,
    sides: [Side; 2],
    /// What it was made from, so that its `one` can be pickled for another process.
    arguments: (String, Py<PyDict>),
}

impl Kernel {
    /// The value of a text against one text or a short list of them. Those need no room.
    #[inline(always)]
    fn one_plain(
        &self,
        prediction: &Bound<PyAny>,
        references: &Bound<PyAny>,
    ) -> Option<PyResult<f64>> {
        let prediction = prediction.cast_exact().ok().filter(|_| self.sides[0].takes_text())?;
        let mut strings = [const { None }; FEW];
        let mut texts = [borrow::text(prediction).ok()?; 1 + FEW];
        let (mut count, mut size) = (1, texts[0].len());
        if let Ok(list) = references.cast_exact::<PyList>() {
            let mut places = strings.iter_mut();
            for item in list {
                let string = places.next()?.insert(item.cast_into_exact().ok()?);
                texts[count] = borrow::text(string).ok()?;
                (count, size) = (count + 1, size + texts[count].len());
            }
        } else {
            texts[1] = borrow::text(references.cast_exact().ok()?).ok()?;
            (count, size) = (2, size + texts[1].len());
        }
        let sample = Sample { prediction: &texts[..1], references: &texts[1..count] };
        Some(run(prediction.py(), size, |scorer| Ok(scorer.one(&*self.metric, sample)?)))
    }
}

#[pymethods]
impl Kernel {
    #[new]
    fn new(family: &str, settings: Bound<PyDict>) -> PyResult<Self> {
        let metric = Settings(settings.clone()).metric(family)?;
        let arguments = (family.into(), settings.unbind());
        Ok(Self { sides: Side::both(metric.shape()), metric, arguments })
    }

    fn __getnewargs__(&self) -> &(String, Py<PyDict>) {
        &self.arguments
    }

    /// Each sample's counts, one sample after another.
    fn counts<'py>(
        &self,
        predictions: Bound<'py, PyAny>,
        references: Bound<'py, PyAny>,
        workers: Option<NonZero<usize>>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let py = predictions.py();
        let (length, sides) =
            (predictions.len()?, [Column::new(predictions)?, Column::new(references)?]);
        let mut columns = Columns::new(self.metric.shape(), &sides, length);
        let mut counts = vec![0.0; length * self.metric.width()];
        let result = run(py, usize::MAX, |scorer| {
            scorer.stream(&*self.metric, &mut columns, workers, &mut counts)
        });
        columns.release(py);
        result.map(|()| PyArray1::from_vec(py, counts))
    }

    /// The value of one sample.
    fn one(&self, prediction: Bound<PyAny>, references: Bound<PyAny>) -> PyResult<f64> {
        if let Some(value) = self.one_plain(&prediction, &references) {
            return value;
        }
        let (py, mut held) = (prediction.py(), ROOM.take().unwrap_or_default());
        self.sides[0].read(prediction, 0, &mut held)?;
        self.sides[1].read(references, 0, &mut held)?;
        let mut samples = held.samples();
        let result = run(py, held.size(), |scorer| {
            Ok(scorer.one(&*self.metric, samples.next().expect("the sample just read"))?)
        });
        held.release(py);
        ROOM.set(Some(held));
        result
    }

    /// The value of each row of totals, each summed over `samples` samples.
    fn values<'py>(
        &self,
        totals: PyReadonlyArray2<'py, f64>,
        samples: f64,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let rows = totals.as_slice()?.chunks_exact(self.metric.width());
        Ok(PyArray1::from_iter(totals.py(), rows.map(|row| self.metric.value(row, samples))))
    }

    /// The value of each sample, from its row of counts.
    fn samples<'py>(
        &self,
        counts: PyReadonlyArray2<'py, f64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let rows = counts.as_slice()?.chunks_exact(self.metric.width());
        Ok(PyArray1::from_iter(counts.py(), rows.map(|row| self.metric.sample_value(row))))
    }
}
