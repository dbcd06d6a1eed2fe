//! The vector back ends. Kernels are written once, against 256-bit [`Vector`]s or, for pages,
//! vectors of any width.
//!
//! A kernel is `#[inline(always)]` down to the intrinsics, and is compiled for a CPU level by the
//! [`Cpu::enter`] that encloses it.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use std::sync::LazyLock;

use bytemuck::Pod;

use crate::text::Symbol;

/// Words of 64 bits in a vector.
pub const LANES: usize = 4;

/// A vector in memory, as its 64-bit lanes.
pub type Words = [u64; LANES];

/// Proof that this CPU has a back end's instructions, and the only source of its vectors.
pub trait Cpu: Copy {
    type Vector: Vector;
    type Widest: Shuffle;

    /// Runs `kernel` in a function of its own, compiled for this back end.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;
    fn words(self, words: &Words) -> Self::Vector;
    fn splat<T: Symbol>(self, symbol: T) -> Self::Vector;

    /// Some vector of more than 256 bits, where such vectors are faster.
    #[inline(always)]
    fn widest(self) -> Option<Self::Widest> {
        None
    }

    /// The first vector of a slice that holds at least one.
    #[inline(always)]
    fn load<T: Symbol>(self, symbols: &[T]) -> Self::Vector {
        let bytes = bytemuck::cast_slice(&symbols[..T::PER_VECTOR]);
        self.words(&bytemuck::pod_read_unaligned(bytes))
    }

    /// The first vector of any slice, padded with zeros.
    #[inline(always)]
    fn load_padded<T: Symbol>(self, symbols: &[T]) -> Self::Vector {
        let (mut words, length) = ([0; LANES], symbols.len().min(T::PER_VECTOR));
        bytemuck::cast_slice_mut(&mut words)[..length].copy_from_slice(&symbols[..length]);
        self.words(&words)
    }

    /// As [`Self::load_padded`], where the slice usually fills the vector.
    #[inline(always)]
    fn load_first<T: Symbol>(self, symbols: &[T]) -> Self::Vector {
        if symbols.len() >= T::PER_VECTOR { self.load(symbols) } else { self.load_padded(symbols) }
    }
}

/// What a bit-parallel recurrence needs, of one word or of each lane of a vector.
pub trait Bits: Copy {
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    fn add(self, other: Self) -> Self;
}

/// The further operations on 64-bit lanes that pass a carry from one word to the next.
pub trait Wide: Bits {
    fn sub(self, other: Self) -> Self;
    /// `self >> 1`.
    fn halve(self) -> Self;
    /// `self >> 63`.
    fn top_bit(self) -> Self;
}

/// The operations among the 64-bit lanes of a vector of any width.
pub trait Shuffle: Wide {
    /// The words of half of the vector.
    type Half: Pod + AsMut<[u64]>;

    /// Another vector of this back end.
    fn with_halves(self, low: &Self::Half, high: &Self::Half) -> Self;
    /// The lanes of `other` whose index has this bit set, and the rest of `self`.
    fn blend(self, other: Self, bit: usize) -> Self;
    /// In each half, moves each lane to the one after it. Words 1 and 3 enter.
    fn shift_halves(self, entering: &Words) -> Self;
    /// The top bit of each lane.
    fn top_bits(self) -> u8;

    /// `self << 1 | other >> 63`.
    #[inline(always)]
    fn shift_in(self, other: Self) -> Self {
        self.add(self).or(other.top_bit())
    }
}

pub trait Vector: Shuffle {
    fn to_words(self) -> Words;
    /// Moves each lane to the one before it. `word` enters the last.
    fn shift_lanes(self, word: u64) -> Self;
    /// The sums of 32-bit elements.
    fn add_halves(self, other: Self) -> Self;
    /// All ones in each element that equals the other vector's.
    fn equal<T: Symbol>(self, other: Self) -> Self;
    /// All ones in each element from `first` to `last`. The range must not span every value.
    fn within<T: Symbol>(self, first: T, last: T) -> Self;
    /// Two comparisons of 16-bit elements as one of bytes, `self` first.
    fn narrow(self, other: Self) -> Self;
    /// One bit per byte of a comparison's result.
    fn mask(self) -> u32;
}

/// The bits of a [`Vector::mask`] that belong to the first `count` elements.
#[inline(always)]
pub fn mask_of_first<T: Symbol>(count: usize) -> u32 {
    ((1u64 << (count.min(T::PER_VECTOR) * size_of::<T>())) - 1) as u32
}

/// The places of a word's set bits, from the lowest.
#[inline(always)]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// Starts to bring memory into the cache. Any address will do.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    avx2::prefetch(_address.cast());
}

/// A back end that this CPU can run. Every level gives the same results.
#[derive(Clone, Copy, Debug)]
pub struct Level(pub(crate) Backend);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable(portable::Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

impl Level {
    /// The levels of this CPU, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let backends = [
            Some(Backend::Portable(portable::Portable)),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Backend::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Backend::Avx512),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Backend::Neon),
        ];
        backends.into_iter().flatten().map(Self)
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Backend::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Backend::Neon(_) => "neon",
        }
    }
}

impl Default for Level {
    /// The fastest level of this CPU.
    fn default() -> Self {
        Self::available().last().unwrap_or(Self(Backend::Portable(portable::Portable)))
    }
}

/// The default level, for work that has no scorer.
pub static FASTEST: LazyLock<Level> = LazyLock::new(Level::default);

/// Evaluates `$body` in a function of its own, compiled for `$cpu`.
macro_rules! kernel {
    ($cpu:expr, $body:expr) => {
        $crate::cpu::Cpu::enter(
            $cpu,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use kernel;

/// Evaluates `$body` as a [`kernel`], with `$cpu` bound to the back end of `$level`.
macro_rules! dispatch {
    ($level:expr, $cpu:ident => $body:expr) => {
        match $level.0 {
            $crate::cpu::Backend::Portable($cpu) => $crate::cpu::kernel!($cpu, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Backend::Avx2($cpu) => $crate::cpu::kernel!($cpu, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Backend::Avx512($cpu) => $crate::cpu::kernel!($cpu, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::Backend::Neon($cpu) => $crate::cpu::kernel!($cpu, $body),
        }
    };
}
pub(crate) use dispatch;

/// Implements [`Bits`] or [`Wide`] from one expression per operation.
macro_rules! bits {
    ($([$($generics:tt)*])? $trait:ident for $type:ty {
        $($name:ident($this:ident $(, $other:ident)?) => $body:expr,)*
    }) => {
        impl$(<$($generics)*>)? $crate::cpu::$trait for $type {
            $(#[inline(always)]
            fn $name(self $(, $other: Self)?) -> Self {
                let $this = self;
                $body
            })*
        }
    };
}
use bits;

bits!(Bits for u64 {
    and(a, b) => a & b,
    or(a, b) => a | b,
    xor(a, b) => a ^ b,
    without(a, b) => a & !b,
    add(a, b) => a.wrapping_add(b),
});

bits!(Wide for u64 {
    sub(a, b) => a.wrapping_sub(b),
    halve(a) => a >> 1,
    top_bit(a) => a >> 63,
});

/// A vector as eight lanes of 32 bits.
#[derive(Clone, Copy)]
pub struct Halves<V>(pub V);

bits!([V: Vector] Bits for Halves<V> {
    and(a, b) => Halves(a.0.and(b.0)),
    or(a, b) => Halves(a.0.or(b.0)),
    xor(a, b) => Halves(a.0.xor(b.0)),
    without(a, b) => Halves(a.0.without(b.0)),
    add(a, b) => Halves(a.0.add_halves(b.0)),
});
