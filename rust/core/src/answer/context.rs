//! What the words around an answer do to it.

use super::Verdict;
use super::places::Place;
use super::script::Kind;
use super::vocabulary::{DENIALS, Role, spells};
use super::words::{Gap, Word, Words};

/// How many words, or characters of an ending, are looked at on either side.
const REACH: usize = 32;
/// A list has this many other items.
const RIVALS: usize = 3;

pub fn verdict(reply: &Words, place: Place) -> Verdict {
    let is_outside = |at: &usize| !(place.first..=place.last).contains(at);
    let mut nearby = (place.first.saturating_sub(REACH)..place.last + REACH).filter(is_outside);
    if is_negated(reply, place) {
        Verdict::Negated
    } else if is_listed(&reply.words, place) {
        Verdict::Listed
    } else if place.is_short {
        Verdict::Short
    } else if place.head + place.tail > 0
        || nearby.any(|at| reply.words.get(at).is_some_and(Word::is_content))
    {
        Verdict::Inside
    } else {
        Verdict::Same
    }
}

/// Whether hiragana has a negative ending.
pub fn denies(codes: &[u32]) -> bool {
    let first = (0..codes.len()).find_map(|at| DENIALS.prefixes(&codes[at..]).next());
    first.is_some_and(|(_, denies)| denies)
}

fn is_negated(reply: &Words, place: Place) -> bool {
    let words = &reply.words[..];
    let mut distance = place.head;
    for at in (place.first.saturating_sub(8)..place.first).rev() {
        let word = &words[at];
        if words[at + 1].gap != Gap::Space || word.role == Role::But || distance > 2 {
            break;
        }
        distance += match word.role {
            Role::Not => return true,
            Role::Un if at + 1 == place.first && distance == 0 => return true,
            Role::Content if word.kind == Kind::Han => word.span().len(),
            Role::Content => 1,
            _ => 0,
        };
    }
    let (last, after) = (&words[place.last], &words[place.last + 1..]);
    if last.kind == Kind::Han && place.tail > 0 {
        return false;
    }
    let after = &after[..after.iter().take(2).take_while(|word| word.gap == Gap::Space).count()];
    let end = after.first().filter(|next| next.kind == Kind::Hiragana).unwrap_or(last).span().end;
    let ending = &reply.spelling[last.span().end - place.tail..end];
    denies(&ending[..ending.len().min(REACH)])
        || after.iter().map(|word| word.role).eq([Role::Is, Role::Not])
        || spells(reply.joined(after), "不是")
}

/// One of two that "or" joins, or one of four or more short items of one sort.
fn is_listed(words: &[Word], place: Place) -> bool {
    let matched = &words[place.first..=place.last];
    let room = matched.iter().map(size).sum::<usize>() + 2;
    let has_number = matched.iter().any(Word::is_number);
    let mut rivals = 0;
    for (edge, step, spare) in [(place.first, -1, place.head), (place.last, 1, place.tail)] {
        if spare > 0 {
            continue;
        }
        let marks = outwards(words, edge, step);
        let after_comma = marks.strip_prefix(b",").unwrap_or(&marks);
        if let [b'o', b',', next, ..] | [b'o', next, ..] = after_comma
            && *next != b','
        {
            return true;
        }
        let is_joint = |mark: &u8| matches!(mark, b',' | b'o');
        if !marks.first().is_some_and(is_joint) {
            continue;
        }
        for item in marks.split(is_joint).filter(|item| !item.is_empty()) {
            let start = &item[..item.iter().take(room).take_while(|&&mark| mark != b'x').count()];
            if start.is_empty() || start.contains(&b'n') != has_number {
                break;
            }
            rivals += 1;
            if start.len() < item.len() {
                break;
            }
        }
    }
    rivals >= RIVALS
}

/// In words, of which Han and hiragana have about one for two characters.
fn size(word: &Word) -> usize {
    match word.kind {
        Kind::Han | Kind::Hiragana => word.span().len().div_ceil(2).min(REACH),
        _ => 1,
    }
}

/// The rest of the sentence on one side: n for a number, w for a word, x for a small word, o for
/// "or", and a comma for any other joint.
fn outwards(words: &[Word], mut inner: usize, step: isize) -> Vec<u8> {
    let mut marks = Vec::new();
    for _ in 1..REACH {
        let at = inner.wrapping_add_signed(step);
        let Some(word) = words.get(at) else { break };
        match words[at.max(inner)].gap {
            Gap::Stop => break,
            Gap::Comma => marks.push(b','),
            Gap::Space if word.is_number() && word.units == words[inner].units => marks.push(b','),
            _ => {}
        }
        match word.role {
            Role::Content if word.is_number() => marks.push(b'n'),
            Role::Content => marks.resize(marks.len() + size(word), b'w'),
            Role::And => marks.push(b','),
            Role::Or => marks.push(b'o'),
            Role::Article => {}
            _ => marks.push(b'x'),
        }
        inner = at;
    }
    marks
}
