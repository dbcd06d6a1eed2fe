//! Each thread's scorer, Ctrl-C, and the core's errors as Python's.

use std::cell::Cell;

use docscore_core::{Error, Interrupted, Level, Scorer};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Up to this many characters, work on texts ends within the interpreter's own switch interval.
const BRIEF: usize = 1 << 14;

thread_local! {
    /// Empty while in use, since a signal handler may call back in.
    static SCORER: Cell<Option<Box<Scorer>>> = const { Cell::new(None) };
}

/// Why a call failed, before the interpreter is at hand to raise it.
pub enum Failure {
    Core(Error),
    Python(PyErr),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Core(error)
    }
}

impl From<Interrupted> for Failure {
    fn from(_: Interrupted) -> Self {
        Self::Core(Error::Interrupted)
    }
}

impl Failure {
    #[cold]
    fn raise(self, py: Python) -> PyErr {
        match self {
            Self::Python(error) => error,
            Self::Core(Error::Interrupted) => PyErr::fetch(py),
            Self::Core(error) => PyValueError::new_err(error.to_string()),
        }
    }
}

/// Runs Python's signal handlers. What they raise waits in the interpreter.
fn signalled() -> bool {
    Python::try_attach(|py| py.check_signals().map_err(|error| error.restore(py)).is_err())
        .unwrap_or(false)
}

fn new_scorer(level: Level) -> Box<Scorer> {
    Box::new(Scorer::with_level(level).interruptible(signalled))
}

/// Runs `work` on about `size` characters, with the interpreter released unless that is brief.
#[inline(always)]
pub fn run<R: Send>(
    py: Python,
    size: usize,
    work: impl FnOnce(&mut Scorer) -> Result<R, Failure> + Send,
) -> PyResult<R> {
    let mut scorer = SCORER.take().unwrap_or_else(|| new_scorer(Level::default()));
    let result = if size <= BRIEF {
        work(&mut scorer)
    } else {
        py.detach(|| {
            let result = work(&mut scorer);
            scorer.shrink();
            result
        })
    };
    SCORER.set(Some(scorer));
    result.map_err(|failure| failure.raise(py))
}

/// The vector back ends of this CPU, slowest first.
#[pyfunction]
pub fn cpu_levels() -> Vec<&'static str> {
    Level::available().map(Level::name).collect()
}

/// Has this thread's calls, and all decoding, use one back end, so that tests reach each.
#[pyfunction]
pub fn use_cpu_level(name: &str) -> PyResult<()> {
    let found = Level::available().enumerate().find(|(_, level)| level.name() == name);
    let (place, level) =
        found.ok_or_else(|| PyValueError::new_err(format!("this CPU has no level {name:?}")))?;
    SCORER.set(Some(new_scorer(level)));
    crate::utf8::use_level(place);
    Ok(())
}
