//! Many samples at once, from texts that outlive the block.

use docscore_core::Text;

use super::Held;

/// So many references are copied without a loop, whose end would be mispredicted.
const FEW: usize = 3;

impl<'a> Held<'a> {
    /// Adds a sample for each prediction. `ends` says where in `references` its own end.
    pub fn push_stretch(
        &mut self,
        predictions: &[Text<'a>],
        references: &[Text<'a>],
        ends: &[usize],
    ) {
        let (texts, first) =
            (&mut self.batch.texts, self.batch.ends.last().map_or(0, |last| last[1]));
        let all = first + predictions.len() + references.len();
        texts.resize(all + FEW, Text::Latin1(&[]));
        let (room, mut at, mut start) = (&mut texts[..], first, 0);
        self.batch.ends.extend(predictions.iter().zip(ends).map(|(&prediction, &end)| {
            let (middle, count) = (at + 1, end - start);
            room[at] = prediction;
            match references[start..].first_chunk::<FEW>() {
                Some(few) if count <= FEW => room[middle..middle + FEW].copy_from_slice(few),
                _ => room[middle..middle + count].copy_from_slice(&references[start..end]),
            }
            (at, start) = (middle + count, end);
            [middle, at]
        }));
        texts.truncate(all);
        self.size += texts[first..].iter().map(|text| text.len() + 1).sum::<usize>();
    }
}
