//! Whitespace, case and normal form in one pass.
//!
//! ASCII, kana and Han go a vector at a time. Any other character is looked up: usually the steps
//! turn it into one character whatever its neighbours are. If not, the pass gives up.

use bumpalo::Bump;

use super::steps::Step;
use super::table::Table;
use crate::Text;
use crate::cpu::{Bits, Cpu, Vector, Words, kernel, mask_of_first, set_bits};
use crate::edit::Short;
use crate::text::{Symbol, trim, with_symbols};

const CASE_BITS: Words = [0x2020_2020_2020_2020; _];

pub struct Quick {
    trims: bool,
    collapses: bool,
    rules: Rules,
    table: Table,
}

/// What a vector does. A loop takes a copy, so that its constants stay in registers.
#[derive(Clone, Copy)]
struct Rules {
    /// The part of ASCII that changes at most in case. Under NFC alone, all before the first mark.
    latin: [u16; 2],
    /// Katakana, Han and the full-width marks and digits, as far as they do not change.
    wide: [[u16; 2]; 2],
    /// In each byte, the bit that tells a small letter from a capital: if case changes at all, and
    /// if it changes to upper.
    case_bits: [Words; 2],
}

impl Quick {
    /// The pass for as many leading steps as it knows, if any.
    pub fn new(steps: &[Step]) -> Option<Self> {
        use Step::{Casefold, Collapse, Lower, Nfc, Nfkc, Strip, Upper};
        let known =
            |step: &Step| matches!(step, Strip | Collapse | Lower | Upper | Casefold | Nfc | Nfkc);
        let steps: Vec<Step> = steps.iter().copied().take_while(known).collect();
        let collapses = steps.contains(&Collapse);
        let rules = Rules {
            latin: match steps[..] {
                [Nfc] => [0, 0x2FF],
                _ => [if collapses { 0x20 } else { 0 }, 0x7E],
            },
            wide: match steps.contains(&Nfkc) {
                true => [[0x30A1, 0x30FE], [0x3400, 0xA63F]],
                false => [[0x30A0, 0xA63F], [0xFF01, 0xFF20]],
            },
            case_bits: match steps.iter().rfind(|step| matches!(step, Lower | Upper | Casefold)) {
                Some(Upper) => [CASE_BITS, CASE_BITS],
                Some(_) => [CASE_BITS, Words::default()],
                None => Default::default(),
            },
        };
        let trims = collapses || steps.contains(&Strip);
        (!steps.is_empty()).then(|| Self { trims, collapses, rules, table: Table::new(steps) })
    }

    /// How many steps it stands for.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.table.steps.len()
    }

    /// Whether two texts differ only in the case of ASCII letters, and the steps remove that.
    #[inline(always)]
    pub fn surely_alike<C: Cpu>(&self, cpu: C, mut a: &[u8], mut b: &[u8]) -> bool {
        if a.len() != b.len() {
            return false;
        }
        let case_bits = cpu.words(&self.rules.case_bits[0]);
        macro_rules! alike {
            ($load:ident) => {{
                let (a, b) = (cpu.$load(a), cpu.$load(b));
                let free = a.or(case_bits).within(b'a', b'z').and(case_bits);
                a.or(free).equal::<u8>(b.or(free)).mask() == u32::MAX
            }};
        }
        while a.len() > u8::PER_VECTOR {
            if !alike!(load) {
                return false;
            }
            (a, b) = (&a[u8::PER_VECTOR..], &b[u8::PER_VECTOR..]);
        }
        alike!(load_padded)
    }

    /// The result for printable ASCII, kana and Han with single spaces inside, which changes only
    /// in case.
    #[inline(always)]
    pub fn tidy<C: Cpu, T: Symbol>(&self, cpu: C, text: Text) -> Option<Short<C::Vector, T>> {
        let short = Short::new(cpu, text)?;
        let (rules, real) =
            (Rules { latin: [0x20, 0x7E], ..self.rules }, mask_of_first::<u8>(short.length));
        let spaces = short.matches(cpu, T::truncate(0x20));
        let untidy = spaces & (spaces >> 1 | !(real >> 1) | 1);
        let odd = real
            ^ short.mask(
                #[inline(always)]
                |vector| rules.plain::<C, T>(vector),
            );
        let changed = short.map(
            #[inline(always)]
            |vector| rules.change_case::<C, T>(cpu, vector),
        );
        (untidy | odd == 0).then_some(changed)
    }

    #[inline(always)]
    pub fn apply<'a, C: Cpu>(&self, cpu: C, text: Text<'a>, arena: &'a Bump) -> Option<Text<'a>> {
        if let Some(short) = self.tidy(cpu, text) {
            return Some(Text::Latin1(&arena.alloc(short.symbols())[..short.length]));
        }
        with_symbols!(text, codes => {
            // What collapsing leaves alone has no whitespace, and so needs no trimming.
            let codes = if self.trims && !self.collapses { trim(codes) } else { codes };
            if self.leaves_alone(cpu, codes) {
                return Some(Symbol::text(codes));
            }
            let codes = if self.collapses { trim(codes) } else { codes };
            kernel!(cpu, self.rewrite(cpu, codes, arena)).map(Symbol::text)
        })
    }

    /// Whether a text has no capital to change, no space to collapse and nothing to look up. That
    /// is usual for Chinese and Japanese, and for any page under NFC alone.
    #[inline(always)]
    fn leaves_alone<C: Cpu, T: Symbol>(&self, cpu: C, symbols: &[T]) -> bool {
        let (rules, space) = (self.rules, if self.collapses { 0x20 } else { 0x7F });
        let space = cpu.splat(T::truncate(space));
        macro_rules! unchanged {
            ($vector:expr) => {{
                let vector = $vector;
                let same = rules.change_case::<C, T>(cpu, vector).equal::<T>(vector);
                same.and(rules.plain::<C, T>(vector)).without(vector.equal::<T>(space)).mask()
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

    /// Changes each symbol on its own, and then drops repeated spaces.
    #[inline(always)]
    fn rewrite<'a, C: Cpu, T: Symbol>(
        &self,
        cpu: C,
        symbols: &[T],
        arena: &'a Bump,
    ) -> Option<&'a [T]> {
        let (rules, space) = (self.rules, cpu.splat(T::truncate(0x20)));
        let (mut after_space, mut repeated, mut odd) = (0, 0, 0u64);
        let mut whole = symbols.chunks_exact(T::PER_VECTOR);
        let last = whole.remainder();
        let vectors = arena.alloc_slice_fill_with(
            symbols.len().div_ceil(T::PER_VECTOR),
            #[inline(always)]
            |_| {
                let (vector, padding) = match whole.next() {
                    Some(chunk) => (cpu.load(chunk), 0),
                    None => (cpu.load_padded(last), !mask_of_first::<T>(last.len())),
                };
                let plain = rules.plain::<C, T>(vector).mask() | padding;
                let spaces = vector.equal::<T>(space).mask();
                repeated |= spaces & (spaces << size_of::<T>() | after_space);
                odd = (odd | u64::from(plain != u32::MAX)).rotate_right(1);
                after_space = spaces >> 31;
                rules.change_case::<C, T>(cpu, vector).to_words()
            },
        );
        let odd = odd.rotate_left(vectors.len() as u32);
        let symbols = &mut bytemuck::cast_slice_mut(vectors)[..symbols.len()];
        let repeats = (odd != 0 && self.look_up(cpu, symbols, odd)?) | (repeated != 0);
        let length =
            if repeats && self.collapses { drop_repeated_spaces(symbols) } else { symbols.len() };
        Some(&symbols[..length])
    }

    /// Changes the symbols that are not plain, in the vectors that `odd` marks, modulo 64. Returns
    /// whether that repeats a space, or `None` if a symbol's result depends on its neighbours.
    #[inline(always)]
    fn look_up<C: Cpu, T: Symbol>(&self, cpu: C, symbols: &mut [T], odd: u64) -> Option<bool> {
        // `mark` is the end and the combining class of the last symbol that was looked up.
        let (rules, mut mark, mut repeats) = (self.rules, (0, 0), false);
        for first in (0..symbols.len()).step_by(64 * T::PER_VECTOR) {
            for start in set_bits(odd).map(|vector| first + vector * T::PER_VECTOR) {
                let Some(rest) = symbols.get(start..) else { break };
                let plain = rules.plain::<C, T>(cpu.load_first(rest)).mask();
                // One bit of each symbol is enough.
                let real = mask_of_first::<T>(rest.len()) & (u32::MAX / mask_of_first::<T>(1));
                // In Arabic or Cyrillic most symbols are looked up, and few change.
                if (real & !plain).count_ones() > 3
                    && rest.get(..T::PER_VECTOR).is_some_and(|all| self.table.keeps(all))
                {
                    continue;
                }
                for byte in set_bits((real & !plain).into()) {
                    let at = start + byte / size_of::<T>();
                    let (code, class) = self.table.get(symbols[at].index())?;
                    let (end, before) = std::mem::replace(&mut mark, (at + 1, class));
                    symbols[at] = T::truncate(code);
                    // Marks out of their canonical order would have to be sorted.
                    if code != symbols[at].into() || end == at && (1..before).contains(&class) {
                        return None;
                    }
                    let is_space = |at| symbols.get(at) == Some(&T::truncate(0x20));
                    repeats |= code == 0x20 && (is_space(at.wrapping_sub(1)) || is_space(at + 1));
                }
            }
        }
        Some(repeats)
    }
}

impl Rules {
    /// Marks the symbols that no step changes, but for the case of ASCII letters.
    #[inline(always)]
    fn plain<C: Cpu, T: Symbol>(&self, vector: C::Vector) -> C::Vector {
        macro_rules! within {
            ($range:expr) => {
                vector.within(T::truncate($range[0].into()), T::truncate($range[1].into()))
            };
        }
        if size_of::<T>() == 1 {
            return within!([self.latin[0], self.latin[1].min(0xFE)]);
        }
        let latin = within!(self.latin);
        let marks_and_hiragana = within!([0x3001u16, 0x3029]).or(within!([0x3041u16, 0x3096]));
        latin.or(marks_and_hiragana).or(within!(self.wide[0]).or(within!(self.wide[1])))
    }

    #[inline(always)]
    fn change_case<C: Cpu, T: Symbol>(&self, cpu: C, vector: C::Vector) -> C::Vector {
        let bit = cpu.splat(T::truncate(0x20));
        let [changes, to_upper] = [cpu.words(&self.case_bits[0]), cpu.words(&self.case_bits[1])];
        let letters = vector.xor(to_upper.and(bit)).within(T::truncate(0x41), T::truncate(0x5A));
        vector.xor(letters.and(changes.and(bit)))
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
