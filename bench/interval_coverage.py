"""How often the 95% interval holds the true value, on simulated systems. Takes a few minutes."""

import docscore as ds
import numpy as np

TRIALS = 1_000


def answers(rng: np.random.Generator, count: int) -> ds.Score:
    """85% right, 7% wrong, and 8% with 1 to 10 of their 20 characters misread: ANLS 0.908."""
    kinds = rng.choice(3, count, p=[0.85, 0.07, 0.08])
    edits = np.choose(kinds, [0, 20, rng.integers(1, 11, count)])
    return ds.anls(["x" * wrong + "a" * (20 - wrong) for wrong in edits], ["a" * 20] * count)


def pages(rng: np.random.Generator, count: int) -> ds.Score:
    """Pages that lose characters at exponentially distributed rates: CER 0.05."""
    lengths = rng.integers(100, 2_000, count)
    kept = rng.binomial(lengths, 1 - rng.exponential(0.05, count).clip(max=1))
    return ds.cer(["a" * length for length in kept], ["a" * length for length in lengths])


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    print("| Samples | ANLS | CER |\n|--:|--:|--:|")
    for count in (10, 30, 100, 1_000):
        shares = []
        for draw, truth in ((answers, 0.908), (pages, 0.05)):
            intervals = [draw(rng, count).interval(seed=seed) for seed in range(TRIALS)]
            shares.append(np.mean([low <= truth <= high for low, high in intervals]))
        print(f"| {count:,} | {shares[0]:.1%} | {shares[1]:.1%} |")
