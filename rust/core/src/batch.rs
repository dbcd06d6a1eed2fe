//! Samples, stored back to back.

use std::ops::Range;

use crate::Text;

/// A prediction and its ground truth: each one text or, by [`Shape`](crate::Shape), a list.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    pub prediction: &'a [Text<'a>],
    pub references: &'a [Text<'a>],
}

/// Borrowed samples, ready to be scored.
#[derive(Default)]
pub struct Batch<'a> {
    /// Each sample's prediction, then its references.
    pub texts: Vec<Text<'a>>,
    /// For each sample, where in `texts` its prediction ends, and where its references do.
    pub ends: Vec<[usize; 2]>,
    /// Where the prediction of the sample being added ends.
    open: usize,
}

impl<'a> Batch<'a> {
    /// Adds a whole sample.
    pub fn add(&mut self, prediction: &[Text<'a>], references: &[Text<'a>]) {
        prediction.iter().for_each(|&text| self.push(text));
        self.end_prediction();
        references.iter().for_each(|&text| self.push(text));
        self.end_sample();
    }

    /// Adds a text to the open sample: to its prediction or, once that has ended, its references.
    #[inline(always)]
    pub fn push(&mut self, text: Text<'a>) {
        self.texts.push(text);
    }

    #[inline(always)]
    pub fn end_prediction(&mut self) {
        self.open = self.texts.len();
    }

    #[inline(always)]
    pub fn end_sample(&mut self) {
        self.ends.push([self.open, self.texts.len()]);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.texts.clear();
        self.ends.clear();
    }

    #[inline]
    pub fn samples(&self) -> Samples<'_> {
        Samples { texts: &self.texts, start: 0, ends: &self.ends }
    }
}

/// A stretch of a [`Batch`].
#[derive(Clone, Copy)]
pub struct Samples<'a> {
    texts: &'a [Text<'a>],
    start: usize,
    ends: &'a [[usize; 2]],
}

impl<'a> Samples<'a> {
    #[inline]
    pub(crate) fn texts(self) -> &'a [Text<'a>] {
        &self.texts[self.start..self.ends.last().map_or(self.start, |ends| ends[1])]
    }

    /// Whether each sample has one prediction, and from one to `most` references.
    #[inline]
    pub(crate) fn have_one_against(self, most: usize) -> bool {
        let fits = |start: usize, [middle, end]: [usize; 2]| {
            (middle == start + 1) & (end.wrapping_sub(middle + 1) < most)
        };
        self.ends.first().is_none_or(|&first| fits(self.start, first))
            && self
                .ends
                .array_windows()
                .fold(true, |all, &[before, ends]| all & fits(before[1], ends))
    }

    #[inline(always)]
    pub(crate) fn get(self, index: usize) -> Sample<'a> {
        self.slice(index..index + 1).next().expect("a slice of one sample")
    }

    /// The number of texts plus the number of their characters.
    pub(crate) fn size(self) -> usize {
        size_of_texts(self.texts())
    }

    #[inline(always)]
    pub(crate) fn slice(self, range: Range<usize>) -> Self {
        let start = self.ends[..range.start].last().map_or(self.start, |ends| ends[1]);
        Self { start, ends: &self.ends[range], ..self }
    }

    /// How many samples it takes to pass a [`Self::size`], and their own.
    pub(crate) fn reaching(self, size: usize) -> (usize, usize) {
        let (texts, mut total) = (self.texts(), 0);
        let passing = texts.iter().position(|text| {
            total += text.len() + 1;
            total > size
        });
        let Some(at) = passing else { return (self.len(), total) };
        let last = self.ends.partition_point(|ends| ends[1] <= self.start + at);
        (last + 1, total + size_of_texts(&texts[at + 1..self.ends[last][1] - self.start]))
    }
}

fn size_of_texts(texts: &[Text]) -> usize {
    texts.iter().map(|text| text.len() + 1).sum()
}

impl<'a> Iterator for Samples<'a> {
    type Item = Sample<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Sample<'a>> {
        let [middle, end] = *self.ends.split_off_first()?;
        let start = std::mem::replace(&mut self.start, end);
        Some(Sample {
            prediction: &self.texts[start..middle],
            references: &self.texts[middle..end],
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ends.len(), Some(self.ends.len()))
    }
}

impl ExactSizeIterator for Samples<'_> {}
