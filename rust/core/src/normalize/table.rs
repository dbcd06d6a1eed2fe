//! What some steps make of each character, learnt when it is first met.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::steps::{SIGMA, Step, combining_class};
use crate::text::{Symbol, is_space};
use crate::watch::Watch;

/// The characters that are looked up: the first two planes.
const SIZE: usize = 0x2_0000;
/// An entry is zero until first needed. Then it is this bit, with the result in the bits below and
/// its combining class in those above.
const KNOWN: u32 = 1 << 23;
const DEPENDS_ON_NEIGHBOURS: u32 = u32::MAX;

pub struct Table {
    pub steps: Vec<Step>,
    entries: Box<[AtomicU32]>,
}

impl Table {
    pub fn new(steps: Vec<Step>) -> Self {
        Self { steps, entries: bytemuck::zeroed_slice_box(SIZE) }
    }

    /// The one character that `code` becomes whatever its neighbours are, and its combining class.
    #[inline(always)]
    pub fn get(&self, code: usize) -> Option<(u32, u32)> {
        let entry = self.learnt(code);
        (entry != DEPENDS_ON_NEIGHBOURS).then_some((entry % KNOWN, entry >> 24))
    }

    /// Whether all these characters stay as they are, and none is a combining mark.
    #[inline(always)]
    pub fn keeps<T: Symbol>(&self, symbols: &[T]) -> bool {
        let mut changes = 0;
        for &symbol in symbols {
            changes |= self.learnt(symbol.index()) ^ (KNOWN | symbol.into());
        }
        changes == 0
    }

    #[inline(always)]
    fn learnt(&self, code: usize) -> u32 {
        match self.entries.get(code).map_or(DEPENDS_ON_NEIGHBOURS, |entry| entry.load(Relaxed)) {
            0 => self.learn(code),
            entry => entry,
        }
    }

    #[cold]
    fn learn(&self, code: usize) -> u32 {
        let entry = self.entry(code as u32).unwrap_or(DEPENDS_ON_NEIGHBOURS);
        self.entries[code].store(entry, Relaxed);
        entry
    }

    fn entry(&self, original: u32) -> Option<u32> {
        let (mut code, class) = (original, combining_class(original));
        for &step in &self.steps {
            code = match step {
                Step::Collapse if is_space(code) => 0x20,
                Step::Strip | Step::Collapse => code,
                Step::Lower if code == SIGMA => return None,
                _ => {
                    let mut out = Vec::new();
                    step.apply(&[code], &mut out, &mut Watch::default()).ok()?;
                    let may_combine =
                        matches!(step, Step::Nfc | Step::Nfkc) && !step.is_composed(&out);
                    out.first().copied().filter(|_| out.len() == 1 && !may_combine)?
                }
            };
            if combining_class(code) != class || is_space(code) != is_space(original) {
                return None;
            }
        }
        Some(u32::from(class) << 24 | KNOWN | code)
    }
}
