//! OCRBench's score: Liu and others (2024).

use std::sync::LazyLock;

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use serde::Deserialize;

use crate::text::{Symbol, trim, with_symbols};
use crate::{Context, Error, Interrupted, Metric, Normalizer, Sample, Samples, Shape, Step, Text};

static FOLD: LazyLock<Normalizer> = LazyLock::new(|| Normalizer::new(&[Step::Lower, Step::Strip]));

/// Whether any reference occurs anywhere in the prediction, in either case.
#[derive(Deserialize)]
pub struct Contains {
    /// Keeps case, and ignores spaces and line feeds.
    pub formula: bool,
    /// Reads full-width ASCII as ASCII, except in a formula.
    pub narrow: bool,
}

impl Metric for Contains {
    fn shape(&self) -> Shape {
        Shape::ANSWER
    }

    fn count<'a>(
        &self,
        cx: &mut Context<'a>,
        sample: Sample<'a>,
        counts: &mut [f64],
    ) -> Result<(), Error> {
        let (reply, answers) = (sample.prediction.text(), sample.references.texts());
        let short = if self.formula { None } else { cx.contains_short(reply, answers) };
        counts[0] = short.map_or_else(|| self.holds(cx, reply, answers), Ok)?.into();
        Ok(())
    }

    fn count_all<'a>(
        &self,
        cx: &mut Context<'a>,
        samples: Samples<'a>,
        counts: &mut [f64],
    ) -> Result<(), Error> {
        if self.formula {
            return samples
                .zip(counts.chunks_mut(1))
                .try_for_each(|(it, counts)| self.count(cx, it, counts));
        }
        Ok(cx.contains_all(samples, counts, &|cx, reply, answers| self.holds(cx, reply, answers))?)
    }

    fn cost(&self, size: usize, _items: usize) -> usize {
        16 + size
    }
}

impl Contains {
    fn holds<'a>(
        &self,
        cx: &mut Context<'a>,
        reply: Text<'a>,
        answers: &[Text<'a>],
    ) -> Result<bool, Interrupted> {
        let reply = self.clean(cx, reply)?;
        for &answer in answers {
            let answer = self.clean(cx, answer)?;
            if cx.contains(reply, answer)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn clean<'a>(&self, cx: &mut Context<'a>, text: Text<'a>) -> Result<Text<'a>, Interrupted> {
        if self.formula {
            return Ok(with_symbols!(text, symbols => {
                let kept = trim(symbols).iter().filter(|symbol| !matches!(symbol.index(), 0x0A | 0x20));
                Symbol::text(ArenaVec::from_iter_in(kept.copied(), cx.arena).into_bump_slice())
            }));
        }
        // Full-width letters lowercase as ASCII's do, so they may be narrowed afterwards.
        let plain = |code: u32| match code {
            0x0A => 0x20,
            0x3000 if self.narrow => 0x20,
            0xFF01..=0xFF5E if self.narrow => code - 0xFEE0,
            _ => code,
        };
        fn map<'a, T: Symbol>(
            text: &'a [T],
            plain: impl Fn(u32) -> u32,
            arena: &'a Bump,
        ) -> Text<'a> {
            let plain = |&symbol: &T| T::truncate(plain(symbol.into()));
            let changes = text.iter().fold(false, |any, symbol| any | (plain(symbol) != *symbol));
            T::text(if changes {
                arena.alloc_slice_fill_iter(text.iter().map(plain))
            } else {
                text
            })
        }
        Ok(with_symbols!(cx.normalize(&FOLD, text)?, symbols => map(symbols, plain, cx.arena)))
    }
}
