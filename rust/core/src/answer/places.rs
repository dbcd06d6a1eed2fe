//! Where a reply has the answer.

use super::rewording::{MOST_WORDS, Rewording};
use super::script::Kind;
use super::vocabulary::{DAY, MONTH, NUMBERED_MONTH, YEAR, starts_with};
use super::words::{Word, Words};
use crate::{Context, Interrupted};

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub first: usize,
    pub last: usize,
    /// How many other characters the first word starts with, and the last ends with.
    pub head: usize,
    pub tail: usize,
    /// Whether some of the answer's words are left out.
    pub is_short: bool,
}

impl Place {
    pub fn words(first: usize, last: usize, is_short: bool) -> Self {
        Self { first, last, head: 0, tail: 0, is_short }
    }

    /// Not one half of 3-5 or 10:30.
    pub fn is_untied(self, reply: &Words) -> bool {
        !reply.words[self.first].is_tied()
            && !reply.words.get(self.last + 1).is_some_and(Word::is_tied)
    }
}

/// Calls `found` with each place.
pub fn find(
    cx: &mut Context,
    reply: &Words,
    answer: &Words,
    mut found: impl FnMut(Place),
) -> Result<(), Interrupted> {
    phrases(cx, reply, answer, &mut found)?;
    let mut wanted = [answer.words[0]; MOST_WORDS + 1];
    let content = answer.words.iter().filter(|word| word.is_content());
    let count = wanted.iter_mut().zip(content).map(|(slot, word)| *slot = *word).count();
    if (1..=MOST_WORDS).contains(&count) {
        Rewording::of(answer, &wanted[..count]).find(cx, reply, &mut found)?;
        year(reply, answer, &wanted[..count]).map(found);
    }
    Ok(())
}

/// The answer's characters in a row, whatever the spaces and marks between them.
fn phrases(
    cx: &mut Context,
    reply: &Words,
    answer: &Words,
    found: &mut impl FnMut(Place),
) -> Result<(), Interrupted> {
    let needle = &answer.spelling[..];
    for (start, window) in reply.spelling.windows(needle.len()).enumerate() {
        if window[0] != needle[0] {
            continue;
        }
        cx.tick(needle.len())?;
        if !starts_with(window, needle) {
            continue;
        }
        cx.tick(256 + 4 * answer.words.len())?;
        let end = start + needle.len();
        let owner = |at: usize| reply.words.partition_point(|word| word.span().end <= at);
        let (first, last) = (owner(start), owner(end - 1));
        let inside = &reply.words[first..=last];
        let (head, tail) = (start - inside[0].span().start, reply.words[last].span().end - end);
        let place = Place { first, last, head, tail, is_short: false };
        // Only Han and hiragana run on without a break. One more character makes another word.
        let starts_well =
            matches!((inside[0].kind, head), (_, 0) | (Kind::Hiragana, _) | (Kind::Han, 2..));
        let ends_well = tail == 0 || matches!(reply.words[last].kind, Kind::Hiragana | Kind::Han);
        let mut numbers = inside.iter().filter(|word| word.is_number()).zip(answer.numbers());
        if starts_well
            && ends_well
            && numbers.all(|(given, wanted)| given.units & wanted.units != 0)
            && (inside.iter().any(Word::is_content) || !answer.words.iter().any(Word::is_content))
            && place.is_untied(reply)
        {
            found(place);
        }
    }
    Ok(())
}

/// The year of a date, or its year and month, in a reply with no other number.
fn year(reply: &Words, answer: &Words, date: &[Word]) -> Option<Place> {
    let units =
        date.iter().map(|word| if word.units == NUMBERED_MONTH { MONTH } else { word.units });
    if !units.clone().eq([YEAR, MONTH]) && !units.eq([YEAR, MONTH, DAY]) {
        return None;
    }
    let agree =
        reply.numbers().zip(date).all(|(given, part)| reply.same_number(given, answer, part));
    let first = reply.words.iter().position(Word::is_number)?;
    let last = reply.words.iter().rposition(Word::is_number)?;
    (agree && reply.numbers().count() < date.len()).then(|| Place::words(first, last, true))
}
