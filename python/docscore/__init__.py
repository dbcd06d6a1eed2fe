"""Fast, exact metrics for document question answering, OCR and reading order."""

from . import _native
from ._agreement import Agreement, agreement
from ._audit import audit
from ._files import Dataset, load
from ._judge import JudgeError, Judgement, judge
from ._metric import Metric
from ._metrics.anls import anls, anlsl
from ._metrics.answer_match import answer_match
from ._metrics.answers import choice_accuracy, exact_match, token_f1
from ._metrics.bleu import bleu
from ._metrics.nested import anls_star
from ._metrics.order import sequence_f1
from ._metrics.pages import cer, crr, ned, ocrr, wer
from ._native import distance, similarity
from ._score import Score
from ._statistics import Comparison, compare
from ._table import metric
from ._text import Alignment, align, distances, normalize

__version__ = _native.VERSION

__all__ = [
    "Agreement",
    "Alignment",
    "Comparison",
    "Dataset",
    "JudgeError",
    "Judgement",
    "Metric",
    "Score",
    "agreement",
    "align",
    "anls",
    "anls_star",
    "anlsl",
    "answer_match",
    "audit",
    "bleu",
    "cer",
    "choice_accuracy",
    "compare",
    "crr",
    "distance",
    "distances",
    "exact_match",
    "judge",
    "load",
    "metric",
    "ned",
    "normalize",
    "ocrr",
    "sequence_f1",
    "similarity",
    "token_f1",
    "wer",
]
