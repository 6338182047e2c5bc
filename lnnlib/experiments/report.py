"""A comparison in words and tables."""

from typing import TYPE_CHECKING

from lnnlib.analysis.statistics import share, summarise
from lnnlib.analysis.wording import Rows, as_text, cell, number, percent

if TYPE_CHECKING:
    from lnnlib.experiments.comparison import Comparison


def line_rows(result: "Comparison") -> Rows:
    slopes = zip(result.names, result.slope, strict=True)
    return [
        ["Term", "Coefficient"],
        *([name, f"{slope:.10g}"] for name, slope in slopes),
        ["(intercept)", f"{result.intercept:.10g}"],
    ]


def depth_rows(result: "Comparison") -> Rows:
    """Mean errors over the starts, and the share of them that reached the optimum."""
    errors = [e for e in (result.train_mse, result.test_mse) if e is not None]
    best = [number(e, 4) for e in (result.best_train_mse, result.best_test_mse) if e is not None]
    rows = [["Depth", *["Train MSE", "Test MSE"][: len(errors)], "Reached the optimum"]]
    rows.append(["exact line", *best, ""])
    for index, depth in enumerate(result.depths):
        means = [cell(s.mean, None, s.diverged, 4) for s in (summarise(e[index]) for e in errors)]
        rows.append([str(depth), *means, percent(share(result.converged[index]))])
    return rows


def notes(result: "Comparison") -> list[str]:
    """What a reader must know to trust the line and the table."""

    def named(columns: tuple[int, ...]) -> str:
        return ", ".join(result.names[column] for column in columns)

    line, said = result.line, []
    if line.constant:
        said.append(f"Constant, so given slope 0: {named(line.constant)}.")
    if line.collinear:
        said.append(f"Collinear, so given the minimum-norm slopes: {named(line.collinear)}.")
    if not result.test_rows:
        said.append("Too few rows to hold any out, so there is no test error.")
    if "diverged" in result.status:
        said.append(
            f"Some runs diverged, because the step size {result.recipe.lr:g} is too large. "
            "Leave it unset to get a stable one."
        )
    if 1 in result.depths and "unfinished" in result.status[result.depths.index(1)]:
        said.append(
            "Even depth 1 is unfinished, so depth is not the only obstacle. "
            "Strongly correlated columns need more steps."
        )
    return said


def report(result: "Comparison") -> str:
    rows, recipe = len(result.y), result.recipe
    method = (
        f"Networks: {result.status.shape[1]} starts each, {recipe.steps:,} steps of size "
        f"{recipe.lr:.3g} on standardised columns,\n{rows - result.test_rows:,} rows for training "
        f"and {result.test_rows:,} for testing. Errors are means; brackets are 95% intervals."
    )
    parts = [
        f"The least-squares line for {result.target}, on all {rows:,} rows:",
        as_text(line_rows(result)),
        method,
        as_text(depth_rows(result)),
        "\n".join(notes(result)),
    ]
    return "\n\n".join(filter(None, parts))
