//! Fast, exact metrics for document question answering, OCR and reading order.
//!
//! A [`Metric`] turns each sample into a few additive counts, and summed counts into a value.
//! A [`Scorer`] runs one over a [`Batch`], on the best vector instructions of this CPU.

mod answer;
mod batch;
mod blocks;
mod context;
mod cpu;
mod digits;
mod edit;
mod error;
mod graphemes;
mod metric;
pub mod metrics;
mod normalize;
mod numbering;
pub mod reply;
mod sample;
mod scorer;
mod shape;
mod stream;
mod table;
mod text;
mod tree_edit;
mod unicode_words;
mod units;
mod watch;
mod words;

pub use batch::{Batch, Samples};
pub use bumpalo::Bump;
pub use context::{Context, Denominator, Keep, Similarity, Threshold};
pub use cpu::Level;
#[doc(hidden)]
pub use cpu::prefetch;
#[doc(hidden)]
pub use edit::distance_if_short;
pub use edit::{Edit, Location, Run};
pub use error::{Error, Fault, Interrupted, Refusal, ensure_memory};
pub use metric::{Count, Metric, distance_cost};
pub use normalize::{Normalizer, Step};
pub use sample::{Key, Role, Sample, Side, Tree};
pub use scorer::{Score, Scorer};
pub use shape::{
    Form, MAX_DEPTH, MAX_ITEMS, MAX_TEXT, MAX_VALUES, Shape, check_depth, check_items, check_length,
};
pub use stream::{Block, Source};
pub use table::spans as table_spans;
pub use text::Text;
pub use units::Unit;
