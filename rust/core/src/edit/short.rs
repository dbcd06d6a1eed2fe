//! A text that fits one vector: most answers.

use crate::Text;
use crate::cpu::{Cpu, Vector};
use crate::text::Symbol;

/// At most 32 one-byte characters, padded with zeros.
#[derive(Clone, Copy)]
pub struct Short<V> {
    pub vector: V,
    pub length: usize,
}

impl<V: Vector> Short<V> {
    #[inline(always)]
    pub fn new<C: Cpu<Vector = V>>(cpu: C, text: Text) -> Option<Self> {
        match text {
            Text::Latin1(bytes) if bytes.len() <= u8::PER_VECTOR => {
                Some(Self { vector: cpu.load_padded(bytes), length: bytes.len() })
            }
            _ => None,
        }
    }

    /// Whether two texts are equal, but for characters zero at the end.
    #[inline(always)]
    pub fn equals(self, other: Self) -> bool {
        self.vector.equal::<u8>(other.vector).mask() == u32::MAX
    }

    /// The distance of equally long texts that differ in at most two places. One edit that keeps
    /// the length is a substitution, so nothing beats substituting those.
    #[inline(always)]
    pub fn few_substitutions(self, other: Self) -> Option<usize> {
        let places = self.vector.equal::<u8>(other.vector).mask().count_zeros() as usize;
        ((self.length == other.length) & (places <= 2)).then_some(places)
    }

    #[inline(always)]
    pub fn bytes(self) -> [u8; u8::PER_VECTOR] {
        bytemuck::cast(self.vector.to_words())
    }
}
