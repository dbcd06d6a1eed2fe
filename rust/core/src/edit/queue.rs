//! A queue of pairs, which lets short ones share vectors.

use super::lanes::TALL;
use super::word::{self, WORD};
use super::{Engine, Short, affix, same_width, strategy_of};
use crate::cpu::{Cpu, kernel};
use crate::text::Symbol;
use crate::{Interrupted, Text};

impl Engine {
    #[inline(always)]
    pub fn start_queue<C: Cpu>(&mut self, cpu: C) {
        // An interrupted queue leaves pairs behind.
        self.lanes.flush(cpu, &mut self.distances);
        self.distances.clear();
    }

    /// Adds a pair to the queue. The caller ticks the watch for short pairs.
    #[inline(always)]
    pub fn enqueue<C: Cpu>(
        &mut self,
        cpu: C,
        a: Text,
        b: Text,
        cutoff: usize,
    ) -> Result<(), Interrupted> {
        let gap = a.len().abs_diff(b.len());
        if gap > cutoff {
            self.distances.push(gap);
            return Ok(());
        }
        if let Some(a) = Short::<_, u8>::new(cpu, a)
            && let Some(b) = Short::new(cpu, b)
        {
            match a.equals(b) {
                true => self.distances.push(gap),
                false => self.enqueue_short(cpu, [a, b]),
            }
            return Ok(());
        }
        self.watch.tick(a.len() + b.len())?;
        if a == b {
            self.distances.push(0);
            return Ok(());
        }
        // Short Chinese and Japanese answers are not stripped, which gains 4% on JCommonsenseQA.
        let strips = a.width().max(b.width()) != 2 || a.len().max(b.len()) > 32;
        self.distances.push(gap);
        kernel!(cpu, {
            same_width!(self, a, b => {
                let (a, b, _) = if strips { affix::strip(cpu, a, b) } else { (a, b, [0; 2]) };
                let (shorter, longer) = (a.len().min(b.len()), a.len().max(b.len()));
                let slot = self.distances.len() - 1;
                if shorter <= WORD && longer <= 2 * WORD {
                    if shorter > 0 {
                        let pair = word::orient(a, b, WORD);
                        self.lanes.push(cpu, &mut self.words, pair, slot, &mut self.distances);
                    }
                } else if (WORD + 1..=TALL).contains(&shorter) && longer <= 2 * TALL {
                    let pair = word::orient(a, b, TALL);
                    kernel!(cpu, self.lanes.push_tall(cpu, pair, slot, &mut self.distances));
                } else {
                    self.distances[slot] = strategy_of!(self, cpu).levenshtein(a, b, cutoff)?;
                }
            });
            Ok(())
        })
    }

    #[inline(always)]
    pub fn enqueue_short<C: Cpu, T: Symbol>(&mut self, cpu: C, pair: [Short<C::Vector, T>; 2]) {
        let slot = self.distances.len();
        self.distances.push(0);
        self.lanes.push_short(cpu, pair, slot, &mut self.distances);
    }

    /// For each pair of the queue, its distance or some number above its cutoff.
    #[inline(always)]
    pub fn finish_queue<C: Cpu>(&mut self, cpu: C) -> &[usize] {
        self.lanes.flush(cpu, &mut self.distances);
        &self.distances
    }
}
