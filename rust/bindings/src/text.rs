//! Functions of single texts.

use docscore_core::{Error, Role, Run, Text, Unit, check_length, distance_cost, distance_if_short};
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::borrow;
use crate::runtime::{Failure, run};

#[inline(always)]
fn text<'a>(string: &'a Bound<PyString>) -> PyResult<Text<'a>> {
    let text = borrow::text(string)?;
    check_length(Role::Prediction, text.len()).map(|()| text).map_err(|error| match error {
        Error::Sample(refusal) => PyValueError::new_err(refusal.reason),
        error => Failure::Core(error).raise(string.py()),
    })
}

#[inline(always)]
fn parse_unit(name: &str) -> PyResult<Unit> {
    match name {
        "char" => Ok(Unit::Char),
        "grapheme" => Ok(Unit::Grapheme),
        "word" => Ok(Unit::Word),
        _ => Err(PyValueError::new_err(format!(
            "unknown unit '{name}'; choose from: char, grapheme, word"
        ))),
    }
}

/// A cutoff beyond the machine's integers is no cutoff.
#[inline(always)]
pub fn parse_cutoff(cutoff: Option<&Bound<PyAny>>) -> PyResult<usize> {
    let Some(cutoff) = cutoff else { return Ok(usize::MAX) };
    match cutoff.extract::<usize>() {
        Err(error) if error.is_instance_of::<PyOverflowError>(cutoff.py()) => match cutoff.lt(0)? {
            true => Err(PyValueError::new_err("cutoff must not be negative")),
            false => Ok(usize::MAX),
        },
        other => other,
    }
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
    if unit == Unit::Char
        && let Some(distance) = distance_if_short(texts)
    {
        let longer = texts[0].len().max(texts[1].len());
        return Ok([distance.min(cutoff.saturating_add(1)), longer.max(1)]);
    }
    if texts[0] == texts[1] {
        return Ok([0, 1]);
    }
    run(a.py(), distance_cost(texts[0].len() + texts[1].len()), |scorer| {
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
    cutoff: Option<&Bound<PyAny>>,
    unit: &str,
) -> PyResult<usize> {
    Ok(measure(a, b, parse_cutoff(cutoff)?, unit)?[0])
}

/// One minus the distance over the longer length; 1.0 for two empty texts.
#[pyfunction]
#[pyo3(signature = (a, b, *, unit="char"))]
pub fn similarity(a: &Bound<PyString>, b: &Bound<PyString>, unit: &str) -> PyResult<f64> {
    let [distance, length] = measure(a, b, usize::MAX, unit)?;
    Ok(1.0 - distance as f64 / length as f64)
}

/// The distance, start and end of the substring of `text` that is closest to `pattern`.
#[pyfunction]
pub fn locate(
    pattern: &Bound<PyString>,
    text: &Bound<PyString>,
    cutoff: Option<&Bound<PyAny>>,
) -> PyResult<Option<(usize, usize, usize)>> {
    let (py, cutoff) = (text.py(), parse_cutoff(cutoff)?);
    let (pattern, text) = (self::text(pattern)?, self::text(text)?);
    let cost = (pattern.len() + text.len()).saturating_mul(1 + pattern.len() / 64);
    let found = run(py, cost, |scorer| Ok(scorer.context().locate(pattern, text, cutoff)?))?;
    Ok(found.map(|found| (found.distance, found.start, found.end)))
}

type Op = (&'static str, usize, usize, usize, usize);

/// The runs of one cheapest alignment: each kind, with its span of either text.
#[pyfunction]
pub fn align(
    prediction: &Bound<PyString>,
    reference: &Bound<PyString>,
    unit: &str,
) -> PyResult<Vec<Op>> {
    let (py, texts, unit) =
        (prediction.py(), [text(prediction)?, text(reference)?], parse_unit(unit)?);
    let runs = run(py, distance_cost(texts[0].len() + texts[1].len()), |scorer| {
        let mut cx = scorer.context();
        let [prediction, reference] = cx.units(unit, texts)?;
        Ok(cx.align(prediction, reference)?.to_vec())
    })?;
    Ok(Run::spans(&runs).map(|(edit, [a, b, c, d])| (edit.name(), a, b, c, d)).collect())
}

/// Where each HTML or pipe table of a text starts and ends.
#[pyfunction]
pub fn table_spans(text: &Bound<PyString>) -> PyResult<Vec<(usize, usize)>> {
    let (py, text) = (text.py(), self::text(text)?);
    run(py, 8 * text.len(), |scorer| {
        let spans = docscore_core::table_spans(&mut scorer.context(), text)?;
        Ok(spans.into_iter().map(|span| (span.start, span.end)).collect())
    })
}

/// Normalising steps, ready to apply.
#[pyclass(frozen, module = "docscore._native")]
pub struct Normalizer(docscore_core::Normalizer, Vec<String>);

#[pymethods]
impl Normalizer {
    #[new]
    fn new(steps: Vec<String>) -> PyResult<Self> {
        Ok(Self(steps.clone().try_into().map_err(PyValueError::new_err)?, steps))
    }

    fn __getnewargs__(&self) -> (&[String],) {
        (&self.1,)
    }

    fn __call__<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyAny>> {
        let (py, text) = (text.py(), self::text(text)?);
        let codes: Vec<u32> = run(py, 16 * text.len(), |scorer| {
            Ok(scorer.context().normalize(&self.0, text)?.codes().collect())
        })?;
        borrow::new_string(py, Text::Ucs4(&codes))
    }
}
