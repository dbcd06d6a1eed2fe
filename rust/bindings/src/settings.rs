//! From the settings of Python's table of metrics to a metric of the core.

use docscore_core::metrics::{
    Anls, Anlsl, AnswerMatch, Blanks, Bleu, Choice, Comparison, Denominator, Edits, Hits, Keep,
    Matching, Overlap, Per, Recognition, SequenceF1, SequenceMatch, Tally, Texts,
};
use docscore_core::{Metric, Normalizer, Step, Unit};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub const UNITS: [(&str, Unit); 5] = [
    ("char", Unit::Char),
    ("grapheme", Unit::Grapheme),
    ("word", Unit::Word),
    ("jiwer-word", Unit::JiwerWord),
    ("spaced-word", Unit::SpacedWord),
];

pub struct Settings<'py>(pub Bound<'py, PyDict>);

impl<'py> Settings<'py> {
    pub fn metric(&self, family: &str) -> PyResult<Box<dyn Metric>> {
        Ok(match family {
            "anls" => Box::new(self.anls()?),
            "anlsl" => {
                let optimal =
                    if self.get("distinct")? { Matching::Dude } else { Matching::Optimal };
                let kinds = [("optimal", optimal), ("position", Matching::Position)];
                Box::new(Anlsl { pairs: self.anls()?, matching: self.choice("match", &kinds)? })
            }
            "answer_match" => Box::new(AnswerMatch::new(self.get("explains")?)),
            "edits" => {
                let kinds =
                    [("pair", Per::Pair), ("longer", Per::Longer), ("reference", Per::Reference)];
                Box::new(Edits { texts: self.texts()?, per: self.choice("per", &kinds)? })
            }
            "recognition" => {
                let kinds = [
                    ("alignment", Hits::Alignment),
                    ("lcs", Hits::Subsequence),
                    ("bag", Hits::Bag),
                ];
                let (hits, over_prediction) =
                    (self.choice("count", &kinds)?, self.get("over_prediction")?);
                Box::new(Recognition { texts: self.texts()?, hits, over_prediction })
            }
            "sequence" => {
                use SequenceMatch::{Pairs, Position, Subsequence};
                let matching = self.choice(
                    "match",
                    &[("position", Position), ("lcs", Subsequence), ("pairs", Pairs)],
                )?;
                Box::new(SequenceF1 {
                    normalizer: self.normalizer()?,
                    matching,
                    threshold: self.get("threshold")?,
                })
            }
            "overlap" => Box::new(self.overlap()?),
            "choice" => {
                Box::new(Choice { normalizer: self.normalizer()?, extract: self.get("extract")? })
            }
            "bleu" => {
                let Texts { normalizer, unit } = self.texts()?;
                Box::new(Bleu { normalizer, unit })
            }
            "tally" => Box::new(Tally(self.texts()?)),
            _ => return Err(PyValueError::new_err(format!("no kernel is called {family:?}"))),
        })
    }

    pub fn anls(&self) -> PyResult<Anls> {
        use Denominator::{Longer, Raw, RawUpper, Reference, Upper};
        use Keep::{DistanceBelow, SimilarityAbove, SimilarityAtLeast};
        let denominators = [
            ("longer", Longer),
            ("reference", Reference),
            ("upper", Upper),
            ("raw", Raw),
            ("raw-upper", RawUpper),
        ];
        let rules = [
            ("at-least", SimilarityAtLeast),
            ("above", SimilarityAbove),
            ("distance-below", DistanceBelow),
        ];
        let (threshold, keep): (f64, String) = (self.get("threshold")?, self.get("keep")?);
        let (threshold, keep) = match keep.as_str() {
            // Unlike "distance-below" only in how it rounds.
            "above-complement" => (1.0 - threshold, SimilarityAbove),
            keep => (threshold, choose("keep", keep, &rules)?),
        };
        Ok(Anls {
            normalizer: self.normalizer()?,
            denominator: self.choice("denominator", &denominators)?,
            threshold,
            keep,
            never_right: self.get("never_right")?,
            references_optional: self.get("references_optional")?,
        })
    }

    fn overlap(&self) -> PyResult<Overlap> {
        use Blanks::{Agree, Disagree, Unanswerable};
        use Comparison::{Contained, Equal, F1};
        let blanks = [("agree", Agree), ("disagree", Disagree), ("unanswerable", Unanswerable)];
        let f1 = F1(self.choice("unit", &UNITS)?);
        let comparisons = [("equal", Equal), ("contained", Contained), ("f1", f1)];
        let steps: [Vec<String>; 2] = [self.get("normalize")?, self.get("clean")?];
        Ok(Overlap {
            normalizer: normalizer(&steps.concat())?,
            comparison: self.choice("compare", &comparisons)?,
            blanks: self.choice("blanks", &blanks)?,
        })
    }

    fn texts(&self) -> PyResult<Texts> {
        Ok(Texts { normalizer: self.normalizer()?, unit: self.choice("unit", &UNITS)? })
    }

    pub fn normalizer(&self) -> PyResult<Normalizer> {
        normalizer(&self.get::<Vec<String>>("normalize")?)
    }

    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        self.0.as_any().get_item(name)?.extract().map_err(Into::into)
    }

    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
        choose(name, &self.get::<String>(name)?, choices)
    }
}

pub fn choose<T: Copy>(name: &str, value: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|choice| choice.0 == value).map(|choice| choice.1).ok_or_else(|| {
        let valid = choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ");
        PyValueError::new_err(format!("unknown {name} '{value}'; choose from: {valid}"))
    })
}

pub fn normalizer(names: &[String]) -> PyResult<Normalizer> {
    let mut steps = Vec::new();
    for name in names {
        steps.extend(
            Step::named(name)
                .ok_or_else(|| PyValueError::new_err(format!("unknown step '{name}'")))?,
        );
    }
    Ok(Normalizer::new(&steps))
}
