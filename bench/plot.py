"""Draws the first table of docs/performance.md, so that the two cannot differ."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).resolve().parents[1] / "docs"


def rows() -> list[tuple[str, float]]:
    """Each row's label and least ratio."""
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    table = re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE)[0]
    cells = [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]
    return [(row[0].replace("`", ""), number(row[-3])) for row in cells]


def number(cell: str) -> float:
    return float(re.findall(r"[\d.]+", cell)[0])


def main() -> None:
    labels, ratios = zip(*reversed(rows()), strict=True)
    figure, axes = plt.subplots(figsize=(8, 4.4), layout="constrained")
    bars = axes.barh(labels, ratios, color="#2f6f9f")
    axes.bar_label(bars, [f"{ratio:g}×" for ratio in ratios], padding=3, fontsize=9)
    axes.axvline(1, color="#b0413e", linewidth=1, label="RapidFuzz 4")
    axes.set_xlabel("Times as fast as the fastest peer, on one thread")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(DOCS / "performance.png", dpi=110)


if __name__ == "__main__":
    main()
