"""Why runs ended as they did, and what was found to help.

`labels` maps options to the names that a reader knows them by, such as an explorer's controls.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

from lnnlib.text.wording import count
from lnnlib.training.recipe import Recipe
from lnnlib.training.runs import Runs
from lnnlib.training.status import STATUS_OF, Ending

Names: TypeAlias = Mapping[str, str] | None

CAUSES = {
    Ending.OVERSHOT: "{lr} is too large a step, so each step overshot by more than the last",
    Ending.EXPLODED: "the start ({start}) is too large: layer after layer amplifies its input",
    Ending.OSCILLATING: "{lr} is too large a step for a minimum this sharp, so it never settles",
    Ending.NO_STEP: "{lr} moves nothing",
    Ending.SADDLE: "the start ({start}) is an exact saddle, where the weights have no gradient",
    Ending.DECAYED: "{weight_decay} holds the weights in a minimum of its own",
    Ending.TOO_NARROW: "{width} is too narrow to hold the best line",
    Ending.ROUNDED: "every update is zero, or too small to change a {precision} number",
}
UNSTABLE = "Plain descent at {lr} would not be stable where {which}, so it would not get there."


def spelled(changes: Mapping[str, Any], labels: Names = None) -> str:
    """Settings as Python's keywords, or under their labels."""

    def one(name: str, value: Any) -> str:
        text = f"{value:g}" if isinstance(value, float) else f"{value}"
        if labels and name in labels:
            return f"{labels[name]} = {text}"
        return f'{name}="{text}"' if isinstance(value, str) else f"{name}={text}"

    return " and ".join(one(*change) for change in changes.items())


def length(recipe: Recipe) -> str:
    return f"{count(recipe.steps)} steps" + " of gradient flow" * (recipe.engine == "flow")


def cause(ending: Ending, recipe: Recipe, labels: Names = None) -> str:
    own = {name: spelled({name: value}, labels) for name, value in vars(recipe).items()}
    start = own["init"] if isinstance(recipe.init, str) else "as given"
    start += f", {own['init_scale']}" * (recipe.init_scale != 1)
    return CAUSES[ending].format(**own, start=start, precision=recipe.dtype)


def unstable(recipe: Recipe, which: str, labels: Names = None) -> str:
    return UNSTABLE.format(lr=spelled({"lr": recipe.lr}, labels), which=which)


def tally(runs: Runs, recipe: Recipe, labels: Names = None) -> list[str]:
    """A sentence for each way in which some runs failed for good."""
    said, total = [], count(runs.endings.size)
    for ending in CAUSES:
        if number := int((runs.endings == ending).sum()):
            status = STATUS_OF[ending]
            verb = status if status == "diverged" else f"{'is' if number == 1 else 'are'} {status}"
            said.append(f"{count(number)} of {total} runs {verb}: {cause(ending, recipe, labels)}.")
    if number := int(runs.unstable.sum()):
        said.append(unstable(recipe, f"{count(number)} of {total} flows end", labels))
    return said
