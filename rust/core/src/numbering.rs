//! Words and lines as small integers, so that the kernels for characters serve them too.

use std::hash::{BuildHasher, Hasher};

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use foldhash::fast::RandomState;

use crate::Text;

/// How many different texts may share a hash before whole texts are hashed.
const CLASHES: usize = 16;

/// A text's hash, and its number plus one. Zero is free.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    after: u32,
}

/// Numbers distinct texts from zero, in the order in which they are first seen.
///
/// It is a table with linear probing, which hashes only the two ends of a text for as long as those
/// tell texts apart. That takes a quarter of a general hash map's instructions.
pub struct Numbering<'a> {
    texts: ArenaVec<'a, Text<'a>>,
    /// A power of two long, and at most half full.
    slots: &'a mut [Slot],
    state: RandomState,
    clashes: usize,
    hashes_whole: bool,
}

impl<'a> Numbering<'a> {
    pub fn new(arena: &'a Bump, expected: usize) -> Self {
        let slots = arena.alloc_slice_fill_default((3 * expected).max(16).next_power_of_two());
        let texts = ArenaVec::with_capacity_in(expected, arena);
        Self { texts, slots, state: RandomState::default(), clashes: 0, hashes_whole: false }
    }

    #[inline(always)]
    pub fn number(&mut self, text: Text<'a>) -> u32 {
        let text = text.narrowest(self.texts.bump());
        let (hash, mask) = (self.hash(text), self.slots.len() - 1);
        let mut at = hash as usize & mask;
        while let Some(number) = self.slots[at].after.checked_sub(1) {
            if self.slots[at].hash == hash {
                if self.has(number, text) {
                    return number;
                }
                self.clashes += 1;
            }
            at = (at + 1) & mask;
        }
        self.texts.push(text);
        let after = self.texts.len() as u32;
        self.slots[at] = Slot { hash, after };
        if self.texts.len() > mask / 2 || self.clashes > CLASHES && !self.hashes_whole {
            self.rebuild();
        }
        after - 1
    }

    /// Whether `text` has that number.
    #[inline(always)]
    pub fn has(&self, number: u32, text: Text) -> bool {
        self.texts.get(number as usize).is_some_and(|&known| known == text)
    }

    pub fn distinct(&self) -> usize {
        self.texts.len()
    }

    #[inline(always)]
    fn hash(&self, text: Text) -> u32 {
        let (bytes, mut hasher) = (text.bytes(), self.state.build_hasher());
        match (bytes.first_chunk(), bytes.last_chunk()) {
            (Some(&first), Some(&last)) if !self.hashes_whole => {
                hasher.write_u64(u64::from_ne_bytes(first));
                hasher.write_u64(u64::from_ne_bytes(last) ^ bytes.len() as u64);
            }
            _ => hasher.write(bytes),
        }
        hasher.finish() as u32
    }

    #[cold]
    fn rebuild(&mut self) {
        self.hashes_whole = self.clashes > CLASHES;
        let size = (3 * self.texts.len()).next_power_of_two().max(self.slots.len());
        self.slots = self.texts.bump().alloc_slice_fill_default(size);
        for (&text, after) in self.texts.iter().zip(1..) {
            let hash = self.hash(text);
            let mut at = hash as usize & (size - 1);
            while self.slots[at].after > 0 {
                at = (at + 1) & (size - 1);
            }
            self.slots[at] = Slot { hash, after };
        }
    }
}
