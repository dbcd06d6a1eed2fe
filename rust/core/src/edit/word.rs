//! Pairs of which one text, the pattern, fits a 64-bit word.

use super::Short;
use super::recurrence::{Carry, Column, Myers, Recurrence};
use crate::cpu::{Cpu, Vector};
use crate::text::Symbol;

pub const WORD: usize = 64;

/// A value for every symbol, zero between uses. Indexing by symbol avoids hashing, and only the
/// pages that are touched take memory.
#[derive(Default)]
pub struct SymbolTable<V>(Vec<V>);

impl<V: Copy + Default> SymbolTable<V> {
    /// The table, long enough for every symbol of `pattern`.
    #[inline(always)]
    pub fn covering<T: Symbol>(&mut self, pattern: &[T]) -> &mut [V] {
        let length = table_length(pattern);
        if self.0.len() < length {
            self.0 = vec![V::default(); length.next_power_of_two()];
        }
        &mut self.0[..length]
    }
}

/// How long a table must be for these symbols to index it.
#[inline(always)]
pub fn table_length<T: Symbol>(symbols: &[T]) -> usize {
    match size_of::<T>() {
        1 => 1 << 8,
        2 => 1 << 16,
        _ => symbols.iter().copied().max().map_or(0, |largest| largest.index() + 1),
    }
}

/// Calls `each` with the index and the match mask of each symbol of `text`. A match mask has a bit
/// for each symbol of the pattern that equals it. Bits past the pattern's end mean nothing.
///
/// Comparing with a short pattern directly, without a table, gains 6% on LongBench.
#[inline(always)]
pub fn for_matches<C: Cpu, T: Symbol>(
    cpu: C,
    table: &mut SymbolTable<u64>,
    pattern: &[T],
    text: &[T],
    mut each: impl FnMut(usize, u64),
) {
    if size_of::<T>() > 2 {
        let table = table.covering(pattern).as_chunks_mut().0;
        return by_table(table, pattern, text, |at, [word]| each(at, word));
    }
    // Even an empty part lies in the pattern, since AVX-512 is slow to mask an unmapped address.
    let part = |index: usize| &pattern[pattern.len().min(index * T::PER_VECTOR)..];
    let first = [cpu.load_padded(part(0)), cpu.load_padded(part(1))];
    if pattern.len() <= 2 * T::PER_VECTOR {
        for (at, &symbol) in text.iter().enumerate() {
            each(at, compare(cpu, first, symbol));
        }
        return;
    }
    let second = [cpu.load_padded(part(2)), cpu.load_padded(part(3))];
    for (at, &symbol) in text.iter().enumerate() {
        each(at, compare(cpu, first, symbol) | compare(cpu, second, symbol) << 32);
    }
}

/// A bit for each element of two vectors that equals `symbol`.
#[inline(always)]
fn compare<C: Cpu, T: Symbol>(cpu: C, [low, high]: [C::Vector; 2], symbol: T) -> u64 {
    let (low, high) = (low.equal::<T>(cpu.splat(symbol)), high.equal::<T>(cpu.splat(symbol)));
    match size_of::<T>() {
        1 => u64::from(low.mask()) | u64::from(high.mask()) << 32,
        _ => low.narrow(high).mask().into(),
    }
}

/// As [`for_matches`], for a pattern of up to `N` words, with a table that covers it.
#[inline(always)]
pub fn by_table<T: Symbol, const N: usize>(
    table: &mut [[u64; N]],
    pattern: &[T],
    text: &[T],
    mut each: impl FnMut(usize, [u64; N]),
) {
    for (word, symbols) in (0..N).zip(pattern.chunks(WORD)) {
        let mut bit = 1;
        for symbol in symbols {
            table[symbol.index()][word] |= bit;
            bit <<= 1;
        }
    }
    for (at, symbol) in text.iter().enumerate() {
        each(at, table.get(symbol.index()).copied().unwrap_or([0; N]));
    }
    for symbol in pattern {
        table[symbol.index()] = [0; N];
    }
}

/// Orders a pair as (pattern, text). A step costs the same for any pattern that fits `rows`, so
/// the longer text is the pattern where it can be.
#[inline(always)]
pub fn orient<'a, T>(a: &'a [T], b: &'a [T], rows: usize) -> (&'a [T], &'a [T]) {
    let longer_fits = a.len().max(b.len()) <= rows;
    std::hint::select_unpredictable((a.len() >= b.len()) == longer_fits, (a, b), (b, a))
}

/// The Levenshtein distance, in one word.
#[inline(always)]
pub fn myers<C: Cpu, T: Symbol>(
    cpu: C,
    table: &mut SymbolTable<u64>,
    pattern: &[T],
    text: &[T],
) -> usize {
    let mut column = Column::FIRST;
    for_matches(cpu, table, pattern, text, |_, matches| {
        Myers::step(&mut column, matches, Carry::split(0), u64::MAX);
    });
    text.len().wrapping_add_signed(column.rise(pattern.len()))
}

/// The Levenshtein distance of two short texts.
#[inline(always)]
pub fn short_distance<C: Cpu, T: Symbol>(cpu: C, [a, b]: [Short<C::Vector, T>; 2]) -> usize {
    if a.equals(b) {
        return a.length.abs_diff(b.length);
    }
    let (both, columns) = ([a.symbols(), b.symbols()], a.length.min(b.length));
    let ((pattern, text), mut column) = (Short::orient(cpu, [a, b], &both), Column::FIRST);
    // The rows and columns of a common prefix are skipped.
    let head = (a.agreement(b).trailing_ones() as usize).min(columns);
    for &symbol in &text[head..columns] {
        let matches = u64::from(pattern.matches(cpu, symbol)) >> head;
        Myers::step(&mut column, matches, Carry::split(0), u64::MAX);
    }
    (columns - head).wrapping_add_signed(column.rise(pattern.length - head))
}

/// The size of the intersection of two multisets.
pub fn common_symbols<T: Symbol>(table: &mut SymbolTable<u64>, a: &[T], b: &[T]) -> usize {
    let (unused, mut common) = (table.covering(a), 0);
    for symbol in a {
        unused[symbol.index()] += 1;
    }
    for symbol in b {
        if let Some(unused) = unused.get_mut(symbol.index()) {
            common += usize::from(*unused > 0);
            *unused = unused.saturating_sub(1);
        }
    }
    for symbol in a {
        unused[symbol.index()] = 0;
    }
    common
}
