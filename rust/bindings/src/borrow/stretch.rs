//! Many samples at once, from texts that outlive the block or lie in its own memory.

use std::marker::PhantomData;

use docscore_core::{Bump, Text};

use super::{Held, unbound};
use crate::utf8::Decoder;

/// So many references are copied without a loop, whose end would be mispredicted.
const FEW: usize = 3;

/// One side of some samples.
pub struct Stretch<'a> {
    pub texts: &'a [Text<'a>],
    /// Where in `texts` each sample's own end, unless each has one.
    pub ends: Option<&'a [usize]>,
    /// At least the number of their characters.
    pub length: usize,
}

/// A block's memory for one side, lent for a time that `'a` outlives.
pub struct Room<'b, 'a> {
    pub arena: &'b Bump,
    pub decoder: &'b mut Decoder,
    outlived: PhantomData<&'b &'a ()>,
}

impl<'a> Held<'a> {
    /// Fills an empty block with the predictions and references that `find` gives, if it does.
    #[inline(always)]
    pub fn push_stretches(
        &mut self,
        find: impl for<'b> FnOnce([Room<'b, 'a>; 2]) -> Option<[Stretch<'b>; 2]>,
    ) -> Option<()> {
        assert!(self.batch.texts.is_empty());
        let (arena, decoders) = (&self.arena, self.decoded.each_mut());
        let [left, right] =
            find(decoders.map(|decoder| Room { arena, decoder, outlived: PhantomData }))?;
        // SAFETY: `find` works for any lifetime, so its texts either last for `'a` or lie in the
        // room. That stays as it is until `release` has cleared the batch.
        let kept = |&text: &Text| unsafe { unbound(text) };
        let (texts, ends) = (&mut self.batch.texts, &mut self.batch.ends);
        let all = left.texts.len() + right.texts.len();
        self.size = all + left.length + right.length;
        match (left.ends, right.ends) {
            (None, None) => {
                let pairs = left.texts.iter().zip(right.texts);
                texts.extend(pairs.flat_map(|(a, b)| [kept(a), kept(b)]));
                ends.extend((0..all / 2).map(|at| [2 * at + 1, 2 * at + 2]));
            }
            (None, Some(own)) => {
                texts.resize(all + FEW, Text::Latin1(&[]));
                let (room, mut at, mut start) = (&mut texts[..], 0, 0);
                ends.extend(left.texts.iter().zip(own).map(|(prediction, &end)| {
                    let (middle, count) = (at + 1, end - start);
                    room[at] = kept(prediction);
                    let mut copy = |texts: &[Text]| {
                        let room = room[middle..middle + texts.len()].iter_mut();
                        room.zip(texts).for_each(|(place, text)| *place = kept(text));
                    };
                    match right.texts[start..].first_chunk::<FEW>() {
                        Some(few) if count <= FEW => copy(few),
                        _ => copy(&right.texts[start..end]),
                    }
                    (at, start) = (middle + count, end);
                    [middle, at]
                }));
                texts.truncate(all);
            }
            (Some(predictions), references) => {
                let mut starts = [0, 0];
                for (&middle, &end) in predictions.iter().zip(references?) {
                    texts.extend(left.texts[starts[0]..middle].iter().map(kept));
                    texts.extend(right.texts[starts[1]..end].iter().map(kept));
                    ends.push([middle + starts[1], middle + end]);
                    starts = [middle, end];
                }
            }
        }
        Some(())
    }
}
