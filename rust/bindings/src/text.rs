//! Functions of single texts.

use docscore_core::{Edit, MAX_TEXT, Problem, Text, Unit};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::borrow;
use crate::runtime::run;
use crate::settings::{UNITS, choose, normalizer};

#[inline(always)]
fn text<'a>(string: &'a Bound<PyString>) -> PyResult<Text<'a>> {
    match borrow::text(string)? {
        text if text.len() > MAX_TEXT => {
            Err(PyValueError::new_err(Problem::TextTooLong(text.len()).to_string()))
        }
        text => Ok(text),
    }
}

#[inline(always)]
fn parse_unit(name: &str) -> PyResult<Unit> {
    if name == "char" { Ok(Unit::Char) } else { choose("unit", name, &UNITS[..3]) }
}

/// The distance, and what to divide it by: the longer length.
#[inline(always)]
fn measure(
    a: &Bound<PyString>,
    b: &Bound<PyString>,
    cutoff: usize,
    unit: &str,
) -> PyResult<[usize; 2]> {
    let (texts, unit) = ([text(a)?, text(b)?], parse_unit(unit)?);
    if texts[0] == texts[1] {
        return Ok([0, 1]);
    }
    run(a.py(), texts[0].len() + texts[1].len(), |scorer| {
        let mut cx = scorer.context();
        let [a, b] = cx.units(unit, texts)?;
        Ok([cx.distance(a, b, cutoff)?, a.len().max(b.len()).max(1)])
    })
}

/// The Levenshtein distance: the fewest insertions, deletions and substitutions from `a` to `b`.
///
/// A distance above `cutoff` gives `cutoff + 1`, often sooner. `unit` is "char" (a code point),
/// "grapheme" or "word".
#[pyfunction]
#[pyo3(signature = (a, b, *, cutoff=None, unit="char"))]
pub fn distance(
    a: &Bound<PyString>,
    b: &Bound<PyString>,
    cutoff: Option<isize>,
    unit: &str,
) -> PyResult<usize> {
    let cutoff = cutoff.map_or(Ok(usize::MAX), usize::try_from);
    let cutoff = cutoff.map_err(|_| PyValueError::new_err("cutoff must not be negative"))?;
    Ok(measure(a, b, cutoff, unit)?[0])
}

/// One minus the distance over the longer length; 1.0 for two empty texts.
#[pyfunction]
#[pyo3(signature = (a, b, *, unit="char"))]
pub fn similarity(a: &Bound<PyString>, b: &Bound<PyString>, unit: &str) -> PyResult<f64> {
    let [distance, length] = measure(a, b, usize::MAX, unit)?;
    Ok(1.0 - distance as f64 / length as f64)
}

type Op<'py> = (Bound<'py, PyString>, usize, usize, usize, usize);

/// The runs of one cheapest alignment: each kind, with its span of either text.
#[pyfunction]
pub fn align<'py>(
    prediction: &Bound<'py, PyString>,
    reference: &Bound<'py, PyString>,
    unit: &str,
) -> PyResult<Vec<Op<'py>>> {
    let (py, texts, unit) =
        (prediction.py(), [text(prediction)?, text(reference)?], parse_unit(unit)?);
    let runs = run(py, texts[0].len() + texts[1].len(), |scorer| {
        let mut cx = scorer.context();
        let [prediction, reference] = cx.units(unit, texts)?;
        Ok(cx.align(prediction, reference)?.to_vec())
    })?;
    let (mut found, mut wanted) = (0, 0);
    let ops = runs.into_iter().map(|run| {
        let (kind, forward, down) = match run.edit {
            Edit::Hit => (pyo3::intern!(py, "hit"), run.length, run.length),
            Edit::Substitution => (pyo3::intern!(py, "substitution"), run.length, run.length),
            Edit::Deletion => (pyo3::intern!(py, "deletion"), 0, run.length),
            Edit::Insertion => (pyo3::intern!(py, "insertion"), run.length, 0),
        };
        (found, wanted) = (found + forward, wanted + down);
        (kind.clone(), found - forward, found, wanted - down, wanted)
    });
    Ok(ops.collect())
}

/// Normalising steps, ready to apply.
#[pyclass(frozen, module = "docscore._native")]
pub struct Normalizer(docscore_core::Normalizer, Vec<String>);

#[pymethods]
impl Normalizer {
    #[new]
    fn new(steps: Vec<String>) -> PyResult<Self> {
        Ok(Self(normalizer(&steps)?, steps))
    }

    fn __getnewargs__(&self) -> (&[String],) {
        (&self.1,)
    }

    fn __call__<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyString>> {
        let (py, text) = (text.py(), self::text(text)?);
        let bytes: Vec<u8> = run(py, text.len(), |scorer| {
            Ok(scorer
                .context()
                .normalize(&self.0, text)?
                .codes()
                .flat_map(u32::to_le_bytes)
                .collect())
        })?;
        PyString::from_encoded_object(
            &PyBytes::new(py, &bytes),
            Some(c"utf-32-le"),
            Some(c"surrogatepass"),
        )
    }
}
