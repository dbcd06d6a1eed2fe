//! Where a reply has the answer.

use super::context::denies;
use super::script::Kind;
use super::vocabulary::{
    DAY, INFLECTIONS, MONTH, NUMBERED_MONTH, Role, YEAR, starts_with, strip_ending,
};
use super::words::{Gap, Word, Words};
use crate::{Context, Interrupted};

/// An answer with more words than this is found only as a phrase.
pub const MOST_WORDS: usize = 12;
/// A shorter word may not be misread.
pub const LEAST_MISREAD: usize = 5;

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
    fn words(first: usize, last: usize, is_short: bool) -> Self {
        Self { first, last, head: 0, tail: 0, is_short }
    }

    /// Not one half of 3-5 or 10:30.
    fn is_untied(self, reply: &Words) -> bool {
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
        rewordings(cx, reply, answer, &wanted[..count], &mut found)?;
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

/// Stretches that have the answer's words, or enough of them, and no others.
fn rewordings(
    cx: &mut Context,
    reply: &Words,
    answer: &Words,
    wanted: &[Word],
    found: &mut impl FnMut(Place),
) -> Result<(), Interrupted> {
    let numbers = wanted.iter().filter(|word| word.is_number()).count();
    let parts_items =
        |word: &Word| word.gap == Gap::Comma || matches!(word.role, Role::And | Role::Or);
    let is_list = answer.words[1..].iter().any(parts_items);
    let any_order = (is_list && numbers == 0) || (answer.words.len() == 2 && numbers < 2);
    // Words that stand for each other start alike, so most need no comparing.
    let mut by_initial = [0u16; 256];
    for (at, word) in wanted.iter().enumerate() {
        by_initial[answer.text(word)[0] as usize % 256] |= 1 << at;
    }
    let fit = |word: &Word, used: u16| {
        let taken = if any_order { used } else { u16::MAX.unbounded_shr(used.leading_zeros()) };
        let mut free = by_initial[reply.text(word)[0] as usize % 256] & !taken;
        while free != 0 {
            let at = free.trailing_zeros() as usize;
            if stands_for(reply, word, answer, &wanted[at], at + 1 == wanted.len()) {
                return Some(1 << at);
            }
            free &= free - 1;
        }
        None
    };
    let words = &reply.words[..];
    let whole = (words.iter().position(Word::is_content), words.iter().rposition(Word::is_content));
    for (first, word) in words.iter().enumerate() {
        cx.tick(8 + word.span().len())?;
        let Some(mut used) = fit(word, 0).filter(|_| word.is_content()) else { continue };
        let (mut last, mut is_padded, mut skipped) = (first, false, false);
        for (at, word) in
            words.iter().enumerate().skip(first + 1).filter(|(_, word)| word.is_content())
        {
            cx.tick(64 + at - last + word.span().len())?;
            if let Some(bit) = fit(word, used) {
                (used, last, is_padded) = (used | bit, at, skipped);
            } else if at == last + 1 && words.get(last..at + 2).is_some_and(is_middle_name) {
                skipped = true;
            } else {
                break;
            }
        }
        let mut lost = (0..wanted.len()).filter(|at| used >> at & 1 == 0).map(|at| &wanted[at]);
        let lost_count = wanted.len() - used.count_ones() as usize;
        let place = Place::words(first, last, lost_count > 0);
        let is_whole = whole == (Some(first), Some(last));
        let is_most = is_most(wanted.len() - lost_count, numbers, lost_count, is_whole);
        let is_vital = |word: &Word| {
            word.is_number() || word.role != Role::Content || denies(answer.text(word))
        };
        let is_short_form = is_most
            && !is_padded
            && words[last].role == Role::Content
            && stands_apart(words, place)
            && !lost.any(is_vital);
        if (lost_count == 0 || is_short_form) && place.is_untied(reply) {
            found(place);
        }
    }
    Ok(())
}

/// Whether a short form keeps enough: over half, or half if it is the whole reply. Numbers carry
/// an answer, and count double.
pub fn is_most(kept: usize, numbers: usize, lost: usize, is_whole: bool) -> bool {
    kept + numbers + usize::from(is_whole) > lost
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

fn is_middle_name(three: &[Word]) -> bool {
    three.iter().all(|word| word.kind == Kind::Letters && word.role == Role::Content)
        && three[1].gap == Gap::Space
        && three[2].gap != Gap::Comma
}

/// Whether marks or small words part the place from the rest.
fn stands_apart(words: &[Word], place: Place) -> bool {
    [place.first, place.last + 1].into_iter().all(|at| {
        match words.get(at.wrapping_sub(1)..at + 1) {
            Some([before, after]) => {
                after.gap != Gap::Space || !before.is_content() || !after.is_content()
            }
            _ => true,
        }
    })
}

/// The same word, but for its ending or one misread letter; or its initial.
fn stands_for(reply: &Words, word: &Word, answer: &Words, wanted: &Word, is_last: bool) -> bool {
    if word.is_number() || wanted.is_number() {
        return reply.same_number(word, answer, wanted);
    }
    let (a, b) = (reply.text(word), answer.text(wanted));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    if short[0] != long[0] {
        return false;
    }
    let is_plural = short.len() >= 3 && strip_ending(long, "s") == Some(short);
    if short == long || is_plural || (short.len() >= 5 && stem(short) == stem(long)) {
        return true;
    }
    match (word.kind, short.len()) {
        _ if word.kind != wanted.kind => false,
        (Kind::Letters, 1) => !is_last,
        (Kind::Letters | Kind::Katakana, LEAST_MISREAD..) | (Kind::Han, 7..) => {
            let same = short.iter().zip(long).take_while(|(a, b)| a == b).count();
            long[same + 1..] == short[same + usize::from(short.len() == long.len())..]
        }
        _ => false,
    }
}

fn stem(word: &[u32]) -> &[u32] {
    let stems = INFLECTIONS.iter().filter_map(|ending| strip_ending(word, ending));
    stems.into_iter().find(|stem| stem.len() >= 5).unwrap_or(word)
}
