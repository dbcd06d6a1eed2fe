//! A lower bound on the distance, from which symbols occur at all.

use crate::Text;
use crate::text::{Symbol, with_symbols};

/// The class of each low byte. Folding in a higher bit keeps digits apart from small letters.
static CLASSES: [u64; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 256 {
        classes[byte] = 1 << ((byte ^ byte >> 1 & 0x20) % 64);
        byte += 1;
    }
    classes
};

/// A text's length, and which of 64 classes its symbols fall into.
pub struct Alphabet {
    length: usize,
    classes: u64,
}

impl Alphabet {
    #[inline(always)]
    pub fn new(text: Text) -> Self {
        let add = |classes, code: usize| classes | CLASSES[code % 256];
        let classes = with_symbols!(text, codes => codes.iter().map(|c| c.index()).fold(0, add));
        Self { length: text.len(), classes }
    }

    /// Each class that only one text has holds a symbol that cannot be a hit.
    #[inline(always)]
    pub fn least_distance(&self, other: &Self) -> usize {
        let most_hits =
            |a: &Self, b: &Self| a.length - (a.classes & !b.classes).count_ones() as usize;
        self.length.max(other.length) - most_hits(self, other).min(most_hits(other, self))
    }
}
