//! Samples, stored back to back.

use std::ops::Range;

use crate::Text;

/// One prediction and its ground truth. Each side is one text or, by [`Shape`](crate::Shape), a list.
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    pub prediction: &'a [Text<'a>],
    pub references: &'a [Text<'a>],
}

/// Where a sample's two sides end.
#[derive(Clone, Copy, Default)]
struct Ends {
    prediction: usize,
    references: usize,
    /// The size of this sample and all before it.
    size: usize,
}

/// Borrowed samples, ready to be scored.
#[derive(Default)]
pub struct Batch<'a> {
    texts: Vec<Text<'a>>,
    ends: Vec<Ends>,
    /// Of the sample being added.
    open: Ends,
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
        self.open.size += text.len() + 1;
        self.texts.push(text);
    }

    #[inline(always)]
    pub fn end_prediction(&mut self) {
        self.open.prediction = self.texts.len();
    }

    #[inline(always)]
    pub fn end_sample(&mut self) {
        self.ends.push(Ends { references: self.texts.len(), ..self.open });
    }

    /// How many texts it holds.
    #[inline(always)]
    pub fn texts(&self) -> usize {
        self.texts.len()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.texts.clear();
        self.ends.clear();
        self.open = Ends::default();
    }

    #[inline]
    pub fn samples(&self) -> Samples<'_> {
        Samples { texts: &self.texts, before: Ends::default(), ends: &self.ends }
    }
}

/// A stretch of a [`Batch`].
#[derive(Clone, Copy)]
pub struct Samples<'a> {
    texts: &'a [Text<'a>],
    before: Ends,
    ends: &'a [Ends],
}

impl Samples<'_> {
    /// The number of texts plus the number of their characters.
    #[inline]
    pub fn size(self) -> usize {
        self.ends.last().map_or(0, |last| last.size - self.before.size)
    }

    pub(crate) fn slice(self, range: Range<usize>) -> Self {
        let before = self.ends[..range.start].last().copied().unwrap_or(self.before);
        Self { before, ends: &self.ends[range], ..self }
    }

    /// How many samples from the start have a size of at most `size` together.
    pub(crate) fn fitting(self, size: usize) -> usize {
        self.ends.partition_point(|ends| ends.size - self.before.size <= size)
    }
}

impl<'a> Iterator for Samples<'a> {
    type Item = Sample<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Sample<'a>> {
        let ends = *self.ends.split_off_first()?;
        let start = std::mem::replace(&mut self.before, ends).references;
        let (prediction, references) =
            self.texts[start..ends.references].split_at(ends.prediction - start);
        Some(Sample { prediction, references })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ends.len(), Some(self.ends.len()))
    }
}

impl ExactSizeIterator for Samples<'_> {}
