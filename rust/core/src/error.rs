//! Why a batch was not scored.

use std::fmt;

use crate::Interrupted;

/// The most characters in one text.
pub const MAX_TEXT: usize = 10_000_000;
/// The most items in a list that is matched against another.
pub const MAX_ITEMS: usize = 2_000;
/// The most levels of a nested answer.
pub const MAX_DEPTH: usize = 100;
/// The most values and keys in a nested answer.
pub const MAX_VALUES: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Interrupted,
    Sample { index: usize, problem: Problem },
}

/// What is wrong with one sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    NoReferences,
    NotOnePrediction(usize),
    NotOneReference(usize),
    TextTooLong(usize),
    ListTooLong(usize),
    MixedItems,
    NoItems,
    NotAnOption,
    TooDeep,
    TooManyValues,
    NoOptions,
    PredictedOptions,
    Malformed,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoReferences => write!(f, "there are no references"),
            Self::NotOnePrediction(n) => write!(f, "this metric takes one prediction, not {n}"),
            Self::NotOneReference(n) => write!(f, "this metric takes one reference, not {n}"),
            Self::TextTooLong(n) => {
                write!(f, "a text of {n} characters is over the limit of 10,000,000 (10 million)")
            }
            Self::ListTooLong(n) => write!(f, "a list of {n} items is over the limit of 2,000"),
            Self::MixedItems => write!(f, "lines of text are mixed with integer ids"),
            Self::NoItems => write!(f, "both lists are empty, and DUDE has no score for that"),
            Self::NotAnOption => {
                write!(f, "with extract=True a reference must name one option, such as B or (2)")
            }
            Self::TooDeep => write!(f, "the nesting is over the limit of 100 levels"),
            Self::TooManyValues => {
                write!(f, "a nested answer is over the limit of 10,000,000 values")
            }
            Self::NoOptions => write!(f, "the reference has an empty set of alternatives"),
            Self::PredictedOptions => {
                write!(f, "a tuple holds a reference's alternatives; a prediction takes lists")
            }
            Self::Malformed => write!(f, "the marks do not make one nested answer"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted => write!(f, "interrupted"),
            Self::Sample { index, problem } => write!(f, "sample {index}: {problem}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<Interrupted> for Error {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}
