//! Words and lines as small integers, so that the kernels for characters serve them too.

use std::hash::{Hash, Hasher};

use bumpalo::Bump;
use foldhash::{HashMap, HashMapExt};

use crate::Text;

/// A text in its narrowest width.
#[derive(PartialEq, Eq)]
struct Key<'a>(Text<'a>);

impl Hash for Key<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.0.bytes());
    }
}

/// Numbers distinct texts from zero, in the order in which they are first seen.
pub struct Numbering<'a> {
    arena: &'a Bump,
    numbers: HashMap<Key<'a>, u32>,
}

impl<'a> Numbering<'a> {
    pub fn new(arena: &'a Bump, expected: usize) -> Self {
        Self { arena, numbers: HashMap::with_capacity(expected) }
    }

    #[inline]
    pub fn number(&mut self, text: Text<'a>) -> u32 {
        let next = self.numbers.len() as u32;
        *self.numbers.entry(Key(text.narrowest(self.arena))).or_insert(next)
    }

    pub fn distinct(&self) -> usize {
        self.numbers.len()
    }
}
