//! Words and lines as small integers, so that the kernels for characters serve them too.

use std::hash::{BuildHasher, Hasher};

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use foldhash::fast::RandomState;

use crate::Text;

/// A text's hash, and its number plus one. Zero is free.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    after: u32,
}

/// Numbers distinct texts from zero, in the order in which they are first seen.
///
/// A table with linear probing in the arena takes a third of a general hash map's instructions.
pub struct Numbering<'a> {
    texts: ArenaVec<'a, Text<'a>>,
    /// A power of two long, and at most half full.
    slots: &'a mut [Slot],
    state: RandomState,
}

impl<'a> Numbering<'a> {
    pub fn new(arena: &'a Bump, expected: usize) -> Self {
        let slots = arena.alloc_slice_fill_default((3 * expected).max(16).next_power_of_two());
        Self {
            texts: ArenaVec::with_capacity_in(expected, arena),
            slots,
            state: RandomState::default(),
        }
    }

    #[inline(always)]
    pub fn number(&mut self, text: Text<'a>) -> u32 {
        let (text, mut hasher) = (text.narrowest(self.texts.bump()), self.state.build_hasher());
        hasher.write(text.bytes());
        let (hash, mask) = (hasher.finish() as u32, self.slots.len() - 1);
        let mut at = hash as usize & mask;
        while let Some(number) = self.slots[at].after.checked_sub(1) {
            if self.slots[at].hash == hash && self.texts[number as usize] == text {
                return number;
            }
            at = (at + 1) & mask;
        }
        self.texts.push(text);
        let after = self.texts.len() as u32;
        self.slots[at] = Slot { hash, after };
        if self.texts.len() > mask / 2 {
            self.grow();
        }
        after - 1
    }

    /// The text that has a number.
    #[inline(always)]
    pub fn text(&self, number: u32) -> Option<Text<'a>> {
        self.texts.get(number as usize).copied()
    }

    pub fn distinct(&self) -> usize {
        self.texts.len()
    }

    #[cold]
    fn grow(&mut self) {
        let slots = self.texts.bump().alloc_slice_fill_default::<Slot>(2 * self.slots.len());
        for slot in self.slots.iter().filter(|slot| slot.after > 0) {
            let mut at = slot.hash as usize % slots.len();
            while slots[at].after > 0 {
                at = (at + 1) % slots.len();
            }
            slots[at] = *slot;
        }
        self.slots = slots;
    }
}
