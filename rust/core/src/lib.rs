//! Fast, exact metrics for document question answering, OCR and reading order.
//!
//! A [`Metric`] turns each sample into a few additive counts, and summed counts into a value.
//! A [`Scorer`] runs one over a [`Batch`], on the best vector instructions of this CPU.

mod answer;
mod assignment;
mod batch;
mod context;
mod cpu;
mod edit;
mod error;
pub mod metrics;
mod normalize;
mod numbering;
mod scorer;
mod stream;
mod text;
mod units;
mod watch;
mod words;

pub use batch::{Batch, Sample, Samples};
pub use bumpalo::Bump;
pub use context::Context;
pub use cpu::Level;
#[doc(hidden)]
pub use cpu::prefetch;
pub use edit::{Edit, Run};
pub use error::{Error, MAX_DEPTH, MAX_ITEMS, MAX_TEXT, MAX_VALUES, Problem};
pub use metrics::{Metric, Shape};
pub use normalize::{Normalizer, Step};
pub use scorer::{Score, Scorer};
pub use stream::{Block, Source};
pub use text::Text;
pub use units::Unit;
pub use watch::Interrupted;
