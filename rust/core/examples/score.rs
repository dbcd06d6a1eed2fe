//! ANLS and CER from Rust alone: `cargo run --package docscore-core --example score`.

use docscore_core::metrics::{Anls, Edits, Per};
use docscore_core::{Batch, Bump, Error, Scorer, Text};

fn main() -> Result<(), Error> {
    // A text borrows ASCII, and decodes anything else into the arena.
    let arena = Bump::new();
    let text = |text| Text::new(text, &arena);
    let mut scorer = Scorer::default();

    let mut answers = Batch::default();
    answers.add(&[text("Invoice")], &[text("invoices"), text("bill")]);
    answers.add(&[text("東京都庁")], &[text("東京都")]);
    let anls = scorer.score(&Anls::default(), &answers, None)?;
    assert_eq!((anls.value, &anls.counts[..]), (0.8125, &[0.875, 0.75][..]));

    let mut pages = Batch::default();
    pages.add(&[text("Tota1: 120")], &[text("Total: 120")]);
    let cer = scorer.score(&Edits { per: Per::Reference, ..Edits::default() }, &pages, None)?;
    assert_eq!(cer.value, 0.1);

    println!("ANLS {}, CER {}", anls.value, cer.value);
    Ok(())
}
