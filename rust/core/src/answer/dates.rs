//! Puts each date in the order year, month, day.

use super::vocabulary::{ANY, DAY, MONTH, YEAR, spells};
use super::words::{Gap, Word, Words, digits, value};
use crate::{Context, Interrupted};

pub fn reorder<'a>(cx: &mut Context<'a>, text: &Words) -> Result<Words<'a>, Interrupted> {
    let mut out = Words::new(cx.arena);
    out.words.reserve(text.words.len());
    out.spelling.reserve(text.spelling.len());
    let mut at = 0;
    while let Some(word) = text.words.get(at) {
        cx.tick(16)?;
        let ahead = &text.words[at..text.words.len().min(at + 4)];
        if let Some((length, parts)) = date(text, ahead) {
            let mut gap = word.gap;
            for (part, units) in parts.into_iter().zip([YEAR, MONTH, DAY]) {
                if let Some(part) = part {
                    out.push_number(digits(part), std::mem::replace(&mut gap, Gap::Space), units);
                }
            }
            at += length;
        } else {
            out.spelling.extend_from_slice_copy(text.text(word));
            out.close(word.kind, word.role, word.gap, word.units);
            at += 1;
        }
    }
    Ok(out)
}

/// How many of these words spell a date, and its year, month and day.
fn date(text: &Words, ahead: &[Word]) -> Option<(usize, [Option<u32>; 3])> {
    if !ahead[0].is_number() || ahead[0].is_tied() {
        return None;
    }
    // M is a month's name, Y four digits, d one or two, and o the word "of".
    let (mut shapes, mut values) = ([b'?'; 4], [0; 4]);
    for (at, word) in ahead.iter().enumerate() {
        let spelling = text.text(word);
        if spells(spelling, "of") {
            shapes[at] = b'o';
        } else if let (true, [_, inner @ .., _]) = (word.is_number(), spelling)
            && let Some(value) = value(inner)
        {
            values[at] = value;
            shapes[at] = match (word.units, inner.len()) {
                (MONTH, _) => b'M',
                (ANY, 4) => b'Y',
                (ANY, ..=2) => b'd',
                _ => b'?',
            };
        }
    }
    let gap = |at: usize| ahead.get(at).map(|word| word.gap);
    let tie = match gap(1) {
        Some(Gap::Tie(tie @ ('-' | '/' | '.'))) if gap(2) == gap(1) && gap(3) != gap(1) => {
            Some(tie)
        }
        _ => None,
    };
    let order = match (&shapes, tie) {
        ([b'Y', b'd', b'd', _], Some(_)) => "YMd",
        ([b'd', b'd', b'Y', _], Some(_)) | ([b'd', b'd', b'd', _], Some('/')) => {
            if values[0] > 12 || tie == Some('.') { "dMY" } else { "MdY" }
        }
        _ => ["doMY", "doM", "dMY", "dM", "MdY", "Md", "MY"]
            .into_iter()
            .find(|order| shapes.starts_with(order.as_bytes()))?,
    };
    let year = order.find('Y').map(|at| match (shapes[at], values[at]) {
        (b'Y', year) => year,
        (_, year) => year + if year >= 69 { 1900 } else { 2000 },
    });
    let [month, day] = ['M', 'd'].map(|part| order.find(part).map(|at| values[at]));
    let is_valid = (1..=12).contains(&month?) && (1..=31).contains(&day.unwrap_or(1));
    is_valid.then_some((order.len(), [year, month, day]))
}
