"""The options of training."""

from functools import partial
from typing import Annotated, Any

from lnnlib import checks
from lnnlib.models.blueprint import Blueprint, NetworkOptions
from lnnlib.options import Option, declared, settings
from lnnlib.training.update import OPTIMIZERS

ENGINES = {"fast": "descent", "flow": "flow", "torch": "reference"}  # and their modules
MAX_STEPS, MAX_FLOW_STEPS = 10**12, int(1e40)


class TrainingOptions(NetworkOptions, total=False):
    steps: Annotated[
        int,
        Option(
            10_000,
            partial(checks.whole, least=0, most=MAX_FLOW_STEPS),
            "How many times to update the parameters.",
        ),
    ]
    lr: Annotated[float, Option(1e-3, checks.non_negative, "The step size.", varies=True)]
    optimizer: Annotated[
        str,
        Option(
            "gd",
            partial(checks.one_of, choices=OPTIMIZERS),
            "gd, momentum (0.9) or adam, with PyTorch's formulas.",
            varies=True,
        ),
    ]
    weight_decay: Annotated[
        float, Option(0.0, checks.non_negative, "PyTorch's, on every parameter.", varies=True)
    ]
    batch_size: Annotated[
        int | None,
        Option(
            None,
            lambda name, rows: None if rows is None else checks.whole(name, rows),
            "Rows in each step, shuffled every epoch; all of them by default.",
        ),
    ]
    engine: Annotated[
        str,
        Option(
            "fast",
            partial(checks.one_of, choices=ENGINES),
            "fast works on the data's moments, and torch runs autograd on the rows. flow "
            "approximates plain descent by gradient flow to the time lr × steps, up to 1e40 steps.",
        ),
    ]
    seed: Annotated[
        int, Option(0, partial(checks.whole, least=0), "Decides everything that is random.")
    ]


_Checked: Any = settings(TrainingOptions)


class Recipe(_Checked, Blueprint):
    """How to build, start and train a network."""

    def check(self) -> None:
        super().check()
        if self.engine != "flow":
            checks.whole('steps, unless engine="flow",', self.steps, 0, MAX_STEPS)
            return
        for name in "optimizer", "weight_decay", "batch_size", "dtype":
            if (value := getattr(self, name)) != declared(TrainingOptions)[name].default:
                raise ValueError(
                    f'engine="flow" cannot be combined with {name}={value!r}: '
                    "it follows plain full-batch descent in exact arithmetic"
                )

    @property
    def needs_rows(self) -> bool:
        return self.engine == "torch" or self.batch_size is not None

    @property
    def can_share_x(self) -> bool:
        """Whether runs on the same x need only one copy of its moments."""
        return self.engine == "fast" and self.batch_size is None
