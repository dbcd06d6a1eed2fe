"""verl: `reward.custom_reward_function.path=pkg://docscore.hosts.verl`."""

# verl may also load this file by its path, so its imports are absolute.
from typing import Any

import docscore
from docscore.hosts._common import Replies

__all__ = ["compute_score"]


def compute_score(
    data_source: Any,
    solution_str: str,
    ground_truth: Any,
    extra_info: Any = None,
    *,
    metric: str = "anls",
    pattern: str | None = None,
    **kwargs: Any,
) -> float:
    """The response's value, or one minus it for an error rate.

    verl's `reward_kwargs` fill the keyword arguments:
        metric: A name or a signature.
        pattern: A regular expression whose last match in the response is the answer.
        kwargs: The metric's options.
    """
    # verl adds the address and the tokenizer of a reward model, where there is one.
    options = {name: value for name, value in kwargs.items() if not name.startswith("reward_")}
    replies = Replies(docscore.metric(metric, **options), pattern)
    return replies.rewards([solution_str], [ground_truth])[0]
