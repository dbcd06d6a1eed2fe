"""The best matching, with the ties of munkres 3, down to how each sum rounds."""

from math import inf


def owners(gains: list[list[float]]) -> dict[int, int]:
    """Each matched column's row. There are no more rows than columns."""
    greatest = max(map(max, gains), default=0)
    costs = [[greatest - gain for gain in row] for row in gains]
    columns = range(len(costs[0]) if costs else 0)
    # munkres has a compiled solver for larger matrices, which breaks ties in its own way.
    is_compiled = len(costs) * len(columns) >= 16
    # Each search starts from a spare column, -1.
    row_prices, prices = list(map(min, costs)), [0.0] * (len(columns) + 1)
    rows: dict[int, int] = {}
    for i, row in enumerate(costs):
        if free := [j for j in columns if row[j] == min(row) and j not in rows]:
            rows[free[0]] = i

    def reprice(steps: dict[int, float]) -> None:
        for k, step in steps.items():
            row_prices[rows[k]] += step
            prices[k] -= step

    for new in sorted({*range(len(costs))} - {*rows.values()}):
        unseen = list(reversed(columns) if is_compiled else columns)
        distances, before, reached = [inf] * len(columns), {}, {}
        j, base, rows[-1] = -1, 0.0, new
        while j in rows:
            reached[j] = base
            for k in unseen:
                cost = base + costs[rows[j]][k] - row_prices[rows[j]] - prices[k]
                if cost < distances[k]:
                    distances[k], before[k] = cost, j
            least = min(distances[k] for k in unseen)
            nearest = [k for k in unseen if distances[k] == least]
            if is_compiled:
                j, base = [nearest[0], *(k for k in nearest if k not in rows)][-1], least
                unseen[unseen.index(j)] = unseen[-1]
                unseen.pop()
            else:
                j, distances = nearest[0], [distance - least for distance in distances]
                unseen.remove(j)
                reprice(dict.fromkeys(reached, least))
        reprice({k: base - distance for k, distance in reached.items()})
        while j != -1:
            rows[j], j = rows[before[j]], before[j]
        del rows[-1]
    return rows
