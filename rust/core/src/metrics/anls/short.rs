//! ANLS for one-byte answers, without copying them: most are settled in registers.

use super::{Anls, Denominator};
use crate::cpu::Cpu;
use crate::edit::Short;
use crate::normalize::Quick;
use crate::{Sample, Text};

impl Anls {
    /// The normalising pass for [`Self::search_short`], if these settings allow that.
    #[inline(always)]
    pub(super) fn short_cut(&self) -> Option<&Quick> {
        self.normalizer.wholly_quick().filter(|_| self.never_right.is_empty())
    }

    /// As [`Self::search`], unless a text on the way is not short and tidy. Every denominator
    /// measures such texts alike.
    #[inline(always)]
    pub(super) fn search_short<C: Cpu>(
        &self,
        cpu: C,
        quick: &Quick,
        sample: Sample,
        mut compare: impl FnMut([Short<C::Vector>; 2], usize),
    ) -> Option<bool> {
        if let ([Text::Latin1(prediction)], [Text::Latin1(first), ..]) =
            (sample.prediction, sample.references)
            && quick.surely_alike(cpu, prediction, first)
        {
            return Some(true);
        }
        let prediction = quick.tidy(cpu, Short::new(cpu, sample.prediction[0])?)?;
        let least = if self.denominator == Denominator::Reference { 0 } else { prediction.length };
        let (mut last, cutoff) = (prediction, self.cutoff());
        for &reference in sample.references {
            let reference = quick.tidy(cpu, Short::new(cpu, reference)?)?;
            if reference.equals(prediction) {
                return Some(true);
            }
            let length = reference.length.max(least);
            let is_near = prediction.length.abs_diff(reference.length) <= cutoff.of(length);
            if is_near & !reference.equals(last) {
                compare([prediction, reference], length);
            }
            last = reference;
        }
        Some(false)
    }
}
