//! The normalising step that `STEP` names gives code points, and the same on every CPU level.
#![no_main]

use std::cell::RefCell;
use std::sync::LazyLock;

use docscore_core::{Bump, Level, Normalizer, Scorer, Step, Text};

static NORMALIZER: LazyLock<Normalizer> = LazyLock::new(|| {
    Normalizer::new(Step::named(&std::env::var("STEP").unwrap()).expect("the name of a step"))
});

thread_local! {
    static SCORERS: RefCell<Vec<Scorer>> =
        RefCell::new(Level::available().map(Scorer::with_level).collect());
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (text, arena) = (String::from_utf8_lossy(input), Bump::new());
    let results: Vec<Vec<u32>> = SCORERS.with_borrow_mut(|scorers| {
        let normalize = |scorer: &mut Scorer| {
            let found = scorer.context().normalize(&NORMALIZER, Text::new(&text, &arena)).unwrap();
            found.codes().collect()
        };
        scorers.iter_mut().map(normalize).collect()
    });
    assert!(results.iter().all(|codes| *codes == results[0]), "{text:?}");
    assert!(results[0].iter().all(|&code| char::from_u32(code).is_some()), "{text:?}");
});
