//! The answer inside a model's reply, found in linear time.
//!
//! An answer comes last, so every search runs backwards and usually stops within a few lines.

mod boxed;
mod cue;
mod fence;
mod search;

use std::cell::OnceCell;
use std::ops::Range;

use bumpalo::Bump;
use serde::Deserialize;

use self::search::{Ending, ends_alike, ends_from_last, ends_with, starts_with};
use crate::text::{Symbol, trim, with_symbols};
use crate::{Text, prefetch};

/// How many marks are taken off one answer. The bound keeps the time linear.
const DEEPEST: usize = 4;
/// The most bytes of a reply that are fetched ahead.
const FETCHED: usize = 8192;

/// Which part of a reply is its answer.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Unwrap {
    /// What follows the reasoning, without a code fence around all of it.
    Final,
    /// The last marked answer after the reasoning, or all of that text if nothing is marked.
    Answer,
    /// The last marked answer after the reasoning.
    Strict,
}

impl Unwrap {
    /// Each reply's answer, if it has one. A reply that is not wrapped comes back as it is.
    pub fn apply<'a>(self, replies: &[Text<'a>], arena: &'a Bump) -> Vec<Option<Text<'a>>> {
        let mut reasons = true;
        let answers = replies.iter().enumerate().map(|(at, &reply)| {
            // A reply without reasoning is searched to its start, and the next is likely to be so
            // too. Fetching it meanwhile gains 1.5× on 2,000 characters of prose.
            if !reasons && let Some(next) = replies.get(at + 1) {
                let bytes = next.bytes();
                bytes[bytes.len().saturating_sub(FETCHED)..]
                    .chunks(64)
                    .for_each(|line| prefetch(line.as_ptr()));
            }
            let rest = after_reasoning(reply)?;
            reasons = rest.len() < reply.len();
            with_symbols!(rest, text => self.answer(text, arena).map(Symbol::text))
        });
        answers.collect()
    }

    fn answer<'a, T: Symbol>(self, text: &'a [T], arena: &'a Bump) -> Option<&'a [T]> {
        if self == Self::Final {
            return Some(fence::around_all(trim(text)).map_or(text, trim));
        }
        let Some(mut answer) = last_marked(text, arena) else {
            return (self == Self::Answer).then_some(text);
        };
        for _ in 1..DEEPEST {
            let Some(inner) = last_marked(answer, arena) else { break };
            answer = inner;
        }
        Some(answer)
    }
}

/// What follows a reply's reasoning, or `None` if that never ends. No reasoning leaves the reply.
pub fn after_reasoning(reply: Text<'_>) -> Option<Text<'_>> {
    with_symbols!(reply, symbols => without_reasoning(symbols).map(Symbol::text))
}

fn without_reasoning<T: Symbol>(reply: &[T]) -> Option<&[T]> {
    // Prose seldom holds these parts of the marks.
    const TAG: Ending<3> = [&['n'], &['k', 'g'], &['>', ']']];
    for end in ends_from_last(reply, || [TAG, [&['n'], &['t'], &['f']]]) {
        let (head, rest) = reply.split_at(end);
        let ends_in = |tags: [&str; 2], mistral| {
            tags.iter().any(|tag| ends_alike(head, tag)) || ends_with(head, mistral)
        };
        if ends_in(["</think>", "</thinking>"], "[/THINK]") {
            return Some(trim(rest));
        } else if ends_in(["<think>", "<thinking>"], "[THINK]") {
            return None;
        } else if ends_with(head, "assistantf") && starts_with(rest, "inal") {
            return Some(trim(&rest["inal".len()..]));
        }
    }
    // Without its special tokens, gpt-oss's reasoning starts as in "analysisWe need".
    let is_capital = |&symbol: &T| search::ascii(symbol).is_ascii_uppercase();
    let reasons = starts_with(reply, "analysis") && reply.get(8).is_some_and(is_capital);
    (!reasons).then_some(reply)
}

/// The place of a mark that encloses an answer.
struct Span {
    content: Range<usize>,
    end: usize,
}

/// The answer of the mark that ends last. "Answer:" ends at its colon.
fn last_marked<'a, T: Symbol>(text: &'a [T], arena: &'a Bump) -> Option<&'a [T]> {
    // The last mark of each kind is looked for once, when a closing like its own is first met.
    let [tag, glm_box, latex_box, fence] = [const { OnceCell::new() }; 4];
    const CLOSINGS: [Ending<1>; 5] = [[&['>']], [&['}']], [&['`']], [&[':']], [&['：']]];
    let answer = ends_from_last(text, || CLOSINGS).find_map(|end| {
        let head = &text[..end];
        let content = |span: &Option<Span>| {
            span.as_ref().filter(|span| span.end == end).map(|span| &text[span.content.clone()])
        };
        if ends_alike(head, "</answer>") {
            content(tag.get_or_init(|| last_tagged(text, "<answer>", "</answer>")))
        } else if ends_alike(head, "<|end_of_box|>") {
            content(glm_box.get_or_init(|| last_tagged(text, "<|begin_of_box|>", "<|end_of_box|>")))
        } else if ends_with(head, "}") {
            content(latex_box.get_or_init(|| boxed::last(text))).map(|it| boxed::plain(it, arena))
        } else if ends_with(head, "```") {
            content(fence.get_or_init(|| fence::last(text)))
        } else {
            cue::answer(text, end, arena)
        }
    });
    answer.map(trim)
}

/// The last opening tag that is closed, up to the first closing tag after it.
#[inline(always)]
fn last_tagged<T: Symbol>(text: &[T], opening: &str, closing: &str) -> Option<Span> {
    let mut closed = None;
    for at in ends_from_last(text, || [[&['>']]]) {
        if ends_alike(&text[..at], closing) {
            closed = Some(at);
        } else if let Some(end) = closed
            && ends_alike(&text[..at], opening)
        {
            return Some(Span { content: at..end - closing.len(), end });
        }
    }
    None
}
