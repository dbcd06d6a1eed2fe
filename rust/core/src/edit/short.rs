//! A text that fits in registers: most answers.
//!
//! Keeping such a text there gains 1.5× on `vqa_en`, and 1.25× on LongBench.

use std::marker::PhantomData;

use crate::Text;
use crate::cpu::{Cpu, Vector};
use crate::text::Symbol;

/// The most symbols of a short text: one for each bit of a mask.
pub const SHORT: usize = 32;

/// Symbols of one byte in the first vector, or of two bytes in both, padded with zeros.
#[derive(Clone, Copy)]
pub struct Short<V, T = u8> {
    vectors: [V; 2],
    pub length: usize,
    symbol: PhantomData<T>,
}

impl<V: Vector, T: Symbol> Short<V, T> {
    #[inline(always)]
    pub fn new<C: Cpu<Vector = V>>(cpu: C, text: Text) -> Option<Self> {
        let vectors = match (text, size_of::<T>()) {
            (Text::Latin1(bytes), 1) if bytes.len() <= SHORT => [cpu.load_padded(bytes); 2],
            (Text::Latin1(bytes), 2) if bytes.len() <= SHORT => {
                let bytes: [u8; SHORT] = bytemuck::cast(cpu.load_padded(bytes).to_words());
                let mut wide = [0; SHORT];
                for at in 0..SHORT {
                    wide[at] = u16::from(bytes[at]);
                }
                [cpu.load(&wide), cpu.load(&wide[SHORT / 2..])]
            }
            (Text::Ucs2(symbols), 2) if symbols.len() <= SHORT => {
                let (head, tail) = symbols.split_at(symbols.len().min(SHORT / 2));
                [cpu.load_padded(head), cpu.load_padded(tail)]
            }
            _ => return None,
        };
        Some(Self { vectors, length: text.len(), symbol: PhantomData })
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(V) -> V) -> Self {
        Self { vectors: [change(self.vectors[0]), change(self.vectors[1])], ..self }
    }

    /// A bit for each symbol that passes a test, the padding included.
    #[inline(always)]
    pub fn mask(self, test: impl Fn(V) -> V) -> u32 {
        Self::mask_of(self.map(test).vectors)
    }

    #[inline(always)]
    fn mask_of([low, high]: [V; 2]) -> u32 {
        if size_of::<T>() == 1 { low.mask() } else { low.narrow(high).mask() }
    }

    /// A bit for each place that holds `symbol`.
    #[inline(always)]
    pub fn matches<C: Cpu<Vector = V>>(self, cpu: C, symbol: T) -> u32 {
        self.agreement(Self { vectors: [cpu.splat(symbol); 2], ..self })
    }

    /// A bit for each place where two texts have the same symbol.
    #[inline(always)]
    pub fn agreement(self, other: Self) -> u32 {
        let ([a, b], [x, y]) = (self.vectors, other.vectors);
        Self::mask_of([a.equal::<T>(x), b.equal::<T>(y)])
    }

    /// Whether two texts are equal, apart from trailing NUL characters, which look like padding.
    #[inline(always)]
    pub fn equals(self, other: Self) -> bool {
        self.agreement(other) == u32::MAX
    }

    #[inline(always)]
    pub fn symbols(self) -> [T; SHORT] {
        let words = [self.vectors[0].to_words(), self.vectors[1].to_words()];
        *bytemuck::cast_slice(&words).first_chunk().expect("two bytes at most")
    }

    /// The longer text, and the symbols of the other. They are chosen in memory, without a branch.
    #[inline(always)]
    pub fn orient<C: Cpu<Vector = V>>(
        cpu: C,
        [a, b]: [Self; 2],
        both: &[[T; SHORT]; 2],
    ) -> (Self, &[T; SHORT]) {
        let shorter = usize::from(b.length < a.length);
        let longer = &both[1 - shorter];
        let vectors = [cpu.load(longer), cpu.load(&longer[SHORT - T::PER_VECTOR..])];
        (Self { vectors, length: a.length.max(b.length), ..a }, &both[shorter])
    }
}
