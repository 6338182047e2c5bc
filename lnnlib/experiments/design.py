"""The options of an experiment on the paper's data."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, TypedDict, Unpack

from lnnlib import checks
from lnnlib.data.generator import DataOptions, Source, check_noise
from lnnlib.data.published import PAPER_DEPTHS, PAPER_NOISE
from lnnlib.models.architecture import check_depth
from lnnlib.options import Option, among, checked, takes
from lnnlib.training.design import Design
from lnnlib.training.recipe import Recipe, TrainingOptions

POSITIONAL = "depths", "noise", "trials", "steps", "lr", "seed"


class DepthOptions(TypedDict, total=False):
    depths: Annotated[
        Iterable[int] | int,
        Option(PAPER_DEPTHS, partial(checks.several, check=check_depth), "The numbers of layers."),
    ]


class TrialOptions(TypedDict, total=False):
    noise: Annotated[
        Iterable[float] | float,
        Option(PAPER_NOISE, partial(checks.several, check=check_noise), "The noise levels β."),
    ]
    trials: Annotated[int, Option(100, checks.whole, "Data sets at each noise level.")]
    first_trial: Annotated[
        int, Option(0, partial(checks.whole, least=0), "The number of the first trial.")
    ]


class ExperimentOptions(DepthOptions, TrialOptions, TrainingOptions, DataOptions, total=False):
    pass


@takes(ExperimentOptions, POSITIONAL)
def design(*_: Any, **options: Unpack[ExperimentOptions]) -> Design:
    """Check `run_experiment`'s settings, and gather them.

    Args:
    """
    all_ = checked(ExperimentOptions, options)
    source, recipe = Source(**among(DataOptions, all_)), Recipe(**among(TrainingOptions, all_))
    recipe.architecture(max(all_["depths"]), source.features, source.outputs)  # is it too large?
    trials = range(all_["first_trial"], all_["first_trial"] + all_["trials"])
    return Design(all_["depths"], all_["noise"], trials, source, recipe)
