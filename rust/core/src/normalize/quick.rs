//! Whitespace, case and normal form in one pass.
//!
//! ASCII, kana and Han go a vector at a time. Any other character is looked up: usually the steps
//! turn it into one character whatever its neighbours are. If not, the pass gives up.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bumpalo::Bump;

use super::steps::{SIGMA, Step, combining_class};
use crate::Text;
use crate::cpu::{Bits, Cpu, Vector, Words, kernel, mask_of_first};
use crate::edit::Short;
use crate::text::{Symbol, is_space, trim, with_symbols};
use crate::watch::Watch;

/// The characters that are looked up: the first two planes.
const TABLE: usize = 0x2_0000;
/// An entry is zero until first needed. Then it is this bit, with the result in the bits below and
/// its combining class in those above.
const KNOWN: u32 = 1 << 23;
const DEPENDS_ON_NEIGHBOURS: u32 = u32::MAX;

const CASE_BITS: Words = [0x2020_2020_2020_2020; _];

pub struct Quick {
    steps: Vec<Step>,
    trims: bool,
    collapses: bool,
    /// Whether the full-width marks and digits change.
    compatibility: bool,
    /// In each byte, the bit that tells a small letter from a capital: if case changes at all, and
    /// if it changes to upper.
    case_bits: [Words; 2],
    entries: Box<[AtomicU32]>,
}

impl Quick {
    /// The pass for as many leading steps as it knows, if any.
    pub fn new(steps: &[Step]) -> Option<Self> {
        use Step::{Casefold, Collapse, Lower, Nfc, Nfkc, Strip, Upper};
        let known =
            |step: &Step| matches!(step, Strip | Collapse | Lower | Upper | Casefold | Nfc | Nfkc);
        let steps: Vec<Step> = steps.iter().copied().take_while(known).collect();
        (!steps.is_empty()).then(|| Self {
            trims: steps.contains(&Strip) || steps.contains(&Collapse),
            collapses: steps.contains(&Collapse),
            compatibility: steps.contains(&Nfkc),
            case_bits: match steps.iter().rfind(|step| matches!(step, Lower | Upper | Casefold)) {
                Some(Upper) => [CASE_BITS, CASE_BITS],
                Some(_) => [CASE_BITS, Words::default()],
                None => Default::default(),
            },
            entries: bytemuck::zeroed_slice_box(TABLE),
            steps,
        })
    }

    /// How many steps it stands for.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Whether two texts differ only in the case of ASCII letters, and the steps remove that.
    #[inline(always)]
    pub fn surely_alike<C: Cpu>(&self, cpu: C, mut a: &[u8], mut b: &[u8]) -> bool {
        if a.len() != b.len() {
            return false;
        }
        macro_rules! alike {
            ($load:ident) => {
                self.change_case::<C, u8>(cpu, cpu.$load(a))
                    .equal::<u8>(self.change_case::<C, u8>(cpu, cpu.$load(b)))
                    .mask()
                    == u32::MAX
            };
        }
        while a.len() > u8::PER_VECTOR {
            if !alike!(load) {
                return false;
            }
            (a, b) = (&a[u8::PER_VECTOR..], &b[u8::PER_VECTOR..]);
        }
        alike!(load_padded)
    }

    /// The result for printable ASCII with single spaces inside, which changes only in case.
    #[inline(always)]
    pub fn tidy<C: Cpu>(
        &self,
        cpu: C,
        Short { vector, length }: Short<C::Vector>,
    ) -> Option<Short<C::Vector>> {
        let real = mask_of_first::<u8>(length);
        let spaces = vector.equal::<u8>(cpu.splat(b' ')).mask();
        let untidy = spaces & (spaces >> 1 | !(real >> 1) | 1);
        let unprintable = vector.within(b' ', b'~').mask() ^ real;
        (untidy | unprintable == 0)
            .then_some(Short { vector: self.change_case::<C, u8>(cpu, vector), length })
    }

    #[inline(always)]
    pub fn apply<'a, C: Cpu>(&self, cpu: C, text: Text<'a>, arena: &'a Bump) -> Option<Text<'a>> {
        if let Some(short) = Short::new(cpu, text)
            && let Some(short) = self.tidy(cpu, short)
        {
            return Some(Text::Latin1(&arena.alloc(short.bytes())[..short.length]));
        }
        with_symbols!(text, codes => kernel!(cpu, self.pass(cpu, codes, arena)).map(Symbol::text))
    }

    #[inline(always)]
    fn pass<'a, C: Cpu, T: Symbol>(
        &self,
        cpu: C,
        symbols: &'a [T],
        arena: &'a Bump,
    ) -> Option<&'a [T]> {
        let symbols = if self.trims { trim(symbols) } else { symbols };
        if self.leaves_alone(cpu, symbols) {
            return Some(symbols);
        }
        kernel!(cpu, self.rewrite(cpu, symbols, arena))
    }

    /// Whether a text has no capital to change, no space to collapse and nothing to look up. That
    /// is usual for Chinese and Japanese, and for any page under NFC alone.
    #[inline(always)]
    fn leaves_alone<C: Cpu, T: Symbol>(&self, cpu: C, symbols: &[T]) -> bool {
        let space = cpu.splat(T::truncate(if self.collapses { 0x20 } else { 0x7F }));
        macro_rules! unchanged {
            ($vector:expr) => {{
                let vector = $vector;
                let same = self.change_case::<C, T>(cpu, vector).equal::<T>(vector);
                same.and(self.plain::<C, T>(vector)).without(vector.equal::<T>(space)).mask()
            }};
        }
        let Some(last) = symbols.len().checked_sub(T::PER_VECTOR) else {
            return mask_of_first::<T>(symbols.len()) & !unchanged!(cpu.load_padded(symbols)) == 0;
        };
        for chunk in symbols[..symbols.len() - 1].chunks_exact(T::PER_VECTOR) {
            if unchanged!(cpu.load(chunk)) != u32::MAX {
                return false;
            }
        }
        unchanged!(cpu.load(&symbols[last..])) == u32::MAX
    }

    #[inline(always)]
    fn rewrite<'a, C: Cpu, T: Symbol>(
        &self,
        cpu: C,
        symbols: &[T],
        arena: &'a Bump,
    ) -> Option<&'a [T]> {
        let (mut mark, mut after_space, mut doubled, mut failed) = ((0, 0), 0, 0, false);
        let out = arena.alloc_slice_fill_with(
            symbols.len().div_ceil(T::PER_VECTOR),
            #[inline(always)]
            |at| {
                let rest = &symbols[at * T::PER_VECTOR..];
                let vector = cpu.load_first(rest);
                let odd = mask_of_first::<T>(rest.len()) & !self.plain::<C, T>(vector).mask();
                let mut vector = self.change_case::<C, T>(cpu, vector);
                if odd != 0 {
                    let mut words = vector.to_words();
                    failed |= self
                        .look_up::<T>(
                            bytemuck::cast_slice_mut(&mut words),
                            odd,
                            at * T::PER_VECTOR,
                            &mut mark,
                        )
                        .is_none();
                    vector = cpu.words(&words);
                }
                let spaces = u64::from(vector.equal::<T>(cpu.splat(T::truncate(0x20))).mask());
                doubled |= spaces & (spaces << size_of::<T>() | after_space);
                after_space = spaces >> 31;
                vector.to_words()
            },
        );
        let out = &mut bytemuck::cast_slice_mut(out)[..symbols.len()];
        let length =
            if self.collapses && doubled != 0 { drop_repeated_spaces(out) } else { out.len() };
        (!failed).then_some(&out[..length])
    }

    /// Marks the symbols that no step changes, but for the case of ASCII letters.
    #[inline(always)]
    fn plain<C: Cpu, T: Symbol>(&self, vector: C::Vector) -> C::Vector {
        macro_rules! within {
            ($first:expr, $last:expr) => {
                vector.within(T::truncate($first), T::truncate($last))
            };
        }
        let ascii = within!(if self.collapses { 0x20 } else { 0 }, 0x7E);
        if size_of::<T>() == 1 {
            return ascii;
        }
        let marks_and_hiragana = within!(0x3001, 0x3029).or(within!(0x3041, 0x3096));
        let rest = if self.compatibility {
            within!(0x30A1, 0x30FE).or(within!(0x3400, 0xA63F))
        } else {
            within!(0x30A0, 0xA63F).or(within!(0xFF01, 0xFF20))
        };
        ascii.or(marks_and_hiragana).or(rest)
    }

    #[inline(always)]
    fn change_case<C: Cpu, T: Symbol>(&self, cpu: C, vector: C::Vector) -> C::Vector {
        let bit = cpu.splat(T::truncate(0x20));
        let [changes, to_upper] = [cpu.words(&self.case_bits[0]), cpu.words(&self.case_bits[1])];
        let letters = vector.xor(to_upper.and(bit)).within(T::truncate(0x41), T::truncate(0x5A));
        vector.xor(letters.and(changes.and(bit)))
    }

    /// Changes the symbols that `odd` marks, of a vector that starts at `start`. `mark` is the end
    /// and the combining class of the last symbol that was looked up.
    #[inline(never)]
    fn look_up<T: Symbol>(
        &self,
        symbols: &mut [T],
        odd: u32,
        start: usize,
        mark: &mut (usize, u32),
    ) -> Option<()> {
        // One bit of each symbol is enough.
        let mut odd = odd & (u32::MAX / mask_of_first::<T>(1));
        while odd != 0 {
            let at = odd.trailing_zeros() as usize / size_of::<T>();
            let entry = match self.entries.get(symbols[at].index())?.load(Relaxed) {
                0 => self.learn(symbols[at].index()),
                entry => entry,
            };
            let (code, class) = (entry % KNOWN, entry >> 24);
            let (end, before) = std::mem::replace(mark, (start + at + 1, class));
            // Marks out of their canonical order would have to be sorted.
            let disordered = end == start + at && (1..before).contains(&class);
            symbols[at] = T::truncate(code);
            if entry == DEPENDS_ON_NEIGHBOURS || code != symbols[at].into() || disordered {
                return None;
            }
            odd &= odd - 1;
        }
        Some(())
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

/// Returns the new length.
fn drop_repeated_spaces<T: Symbol>(symbols: &mut [T]) -> usize {
    let (mut length, mut after_space) = (0, false);
    for at in 0..symbols.len() {
        let space = symbols[at].into() == 0x20;
        symbols[length] = symbols[at];
        length += usize::from(!(space && after_space));
        after_space = space;
    }
    length
}
