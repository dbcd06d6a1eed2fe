//! Nested answers: flat, as a batch holds them, and as trees.

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

use crate::numbering::Numbering;
use crate::{Context, Interrupted, MAX_DEPTH, MAX_ITEMS, Normalizer, Problem, Text};

/// The first symbol of a mark's text. It is above every code point.
const MARK: u32 = 0x11_0001;

/// A nested answer is its values in prefix order: a text as itself, anything else as a mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Null,
    /// Its value, or NaN if no float holds it. The text that is scored follows.
    Number(f64),
    /// So many items follow.
    List(usize),
    /// So many alternatives follow.
    Options(usize),
    /// So many pairs follow: a key, then its value.
    Dict(usize),
    /// A key that is no text. Equal keys have equal numbers.
    Key(usize),
}

impl Mark {
    pub fn text(self, arena: &Bump) -> Text<'_> {
        let (kind, bits) = match self {
            Self::Null => (0, 0),
            Self::Number(value) => (1, value.to_bits()),
            Self::List(count) => (2, count as u64),
            Self::Options(count) => (3, count as u64),
            Self::Dict(count) => (4, count as u64),
            Self::Key(number) => (5, number as u64),
        };
        Text::Ucs4(arena.alloc([MARK, kind, bits as u32, (bits >> 32) as u32]))
    }

    fn of(text: Text) -> Option<Self> {
        let Text::Ucs4(&[MARK, kind, low, high]) = text else { return None };
        let bits = u64::from(low) | u64::from(high) << 32;
        Some(match kind {
            0 => Self::Null,
            1 => Self::Number(f64::from_bits(bits)),
            2 => Self::List(bits as usize),
            3 => Self::Options(bits as usize),
            4 => Self::Dict(bits as usize),
            _ => Self::Key(bits as usize),
        })
    }
}

/// Refuses all but one whole answer within the limits.
pub fn check(mut flat: &[Text], is_prediction: bool) -> Result<(), Problem> {
    check_value(&mut flat, is_prediction, 0)?;
    if flat.is_empty() { Ok(()) } else { Err(Problem::Malformed) }
}

fn check_value(flat: &mut &[Text], is_prediction: bool, depth: usize) -> Result<(), Problem> {
    let next = |flat: &mut &[Text]| {
        flat.split_off_first().map(|&text| Mark::of(text)).ok_or(Problem::Malformed)
    };
    let (count, has_keys) = match next(flat)? {
        None | Some(Mark::Null) => return Ok(()),
        Some(Mark::Number(_)) => return next(flat)?.map_or(Ok(()), |_| Err(Problem::Malformed)),
        Some(Mark::Key(_)) => return Err(Problem::Malformed),
        Some(_) if depth == MAX_DEPTH => return Err(Problem::TooDeep),
        Some(Mark::Options(_)) if is_prediction => return Err(Problem::PredictedOptions),
        Some(Mark::Options(0)) => return Err(Problem::NoOptions),
        Some(Mark::List(count)) if count > MAX_ITEMS => return Err(Problem::ListTooLong(count)),
        Some(Mark::List(count) | Mark::Options(count)) => (count, false),
        Some(Mark::Dict(count)) => (count, true),
    };
    (0..count).try_for_each(|_| {
        if has_keys {
            next(flat)?;
        }
        check_value(flat, is_prediction, depth + 1)
    })
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Null,
    Leaf {
        raw: Text<'a>,
        text: Text<'a>,
        number: Option<f64>,
    },
    List,
    Options,
    /// Each key's number, with its value's place among the children; sorted.
    Dict(&'a [(u32, u32)]),
}

pub struct Node<'a> {
    pub kind: Kind<'a>,
    pub children: &'a [Node<'a>],
    /// Its key's number, if it is a value of a dict.
    pub key: u32,
    /// How many leaves it counts as when it is unmatched.
    pub size: usize,
    /// How many nodes it has.
    pub weight: usize,
}

impl<'a> Node<'a> {
    /// What stands for an absent key's value.
    pub const NULL: Self = Self { kind: Kind::Null, children: &[], key: 0, size: 1, weight: 1 };

    /// Whether it is `None`, `""`, `[]` or `{}`.
    pub fn is_blank(&self) -> bool {
        match self.kind {
            Kind::Leaf { raw, .. } => raw.is_empty(),
            _ => self.children.is_empty(),
        }
    }

    /// A dict's value for a key.
    pub fn get(&self, key: u32) -> Option<&'a Self> {
        let Kind::Dict(keys) = self.kind else { return None };
        let found = keys.binary_search_by_key(&key, |entry| entry.0).ok()?;
        Some(&self.children[keys[found].1 as usize])
    }
}

/// Builds the trees of one sample, whose sides have passed [`check`].
pub struct Builder<'a, 'b> {
    pub cx: &'b mut Context<'a>,
    pub normalizer: &'b Normalizer,
    pub keys: Numbering<'a>,
}

impl<'a> Builder<'a, '_> {
    pub fn node(&mut self, flat: &mut &[Text<'a>]) -> Result<Node<'a>, Interrupted> {
        let Some(&first) = flat.split_off_first() else { return Ok(Node::NULL) };
        self.cx.tick(16)?;
        let (mut kind, count) = match Mark::of(first) {
            None => return self.leaf(first, None),
            Some(Mark::Number(value)) => {
                return self.leaf(*flat.split_off_first().unwrap_or(&first), Some(value));
            }
            Some(Mark::Null | Mark::Key(_)) => return Ok(Node::NULL),
            Some(Mark::List(count)) => (Kind::List, count),
            Some(Mark::Options(count)) => (Kind::Options, count),
            Some(Mark::Dict(count)) => (Kind::Dict(&[]), count),
        };
        let mut children = ArenaVec::with_capacity_in(count, self.cx.arena);
        for _ in 0..count {
            let key = if matches!(kind, Kind::Dict(_)) { flat.split_off_first() } else { None };
            let key = key.map_or(0, |&key| self.keys.number(key));
            children.push(Node { key, ..self.node(flat)? });
        }
        if let Kind::Dict(keys) = &mut kind {
            let places = children.iter().enumerate().map(|(at, child)| (child.key, at as u32));
            let sorted = self.cx.arena.alloc_slice_fill_iter(places);
            sorted.sort_unstable();
            *keys = sorted;
        }
        let sizes = children.iter().map(|child| child.size);
        let size =
            if matches!(kind, Kind::Options) { sizes.max().unwrap_or(0) } else { sizes.sum() };
        let weight = 1 + children.iter().map(|child| child.weight).sum::<usize>();
        Ok(Node { kind, children: children.into_bump_slice(), key: 0, size, weight })
    }

    fn leaf(&mut self, raw: Text<'a>, number: Option<f64>) -> Result<Node<'a>, Interrupted> {
        let text = self.cx.normalize(self.normalizer, raw)?;
        Ok(Node { kind: Kind::Leaf { raw, text, number }, ..Node::NULL })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_whole_answer_passes() {
        let (arena, word) = (Bump::new(), Text::Latin1(b"a"));
        let [list, dict, number, key] =
            [Mark::List(2), Mark::Dict(1), Mark::Number(1.0), Mark::Key(0)].map(|m| m.text(&arena));
        assert_eq!(check(&[list, word, dict, key, number, word], true), Ok(()));
        for flat in [&[][..], &[word, word], &[list, word], &[dict, key], &[number, list], &[key]] {
            assert_eq!(check(flat, true), Err(Problem::Malformed));
        }
    }
}
