"""What a chapter needs to check an answer. The exercises themselves live in the chapters."""

from collections.abc import Callable
from copy import deepcopy
from functools import wraps
from traceback import walk_tb
from types import FunctionType
from typing import Any

import numpy as np

RIGHT, NOT_YET = "✓ Right.", "✗ Not yet."
NUDGE = 1e-5


def exercise(check: Callable[..., Any]) -> Callable[..., Any]:
    """Turn a function of asserts into one that prints a verdict on the answers it is given.

    The first assert to fail gives the message. If none does, a returned string follows the
    verdict, and anything else, such as a figure, is handed on. An error in the reader's own
    function is raised, so that it points at their line.
    """
    # The check keeps the chapter's names as they are now, since an answer may well reuse `w`.
    names = dict(check.__globals__)
    frozen = FunctionType(check.__code__, names, None, check.__defaults__, check.__closure__)

    @wraps(check)
    def judge(*answers: Any) -> Any:
        try:
            assert not any(map(_is_blank, answers)), "Put your answer in place of the dots."
            with np.errstate(all="ignore"):  # a wrong answer may well diverge
                reward = frozen(*(_guarded(one) if callable(one) else one for one in answers))
        except AssertionError as fault:
            return print(NOT_YET, fault)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            if any(frame.f_code is _call.__code__ for frame, _ in walk_tb(error.__traceback__)):
                raise
            return print(NOT_YET, f"The answer is not in the form asked for ({error}).")
        if isinstance(reward, str):
            return print(RIGHT, reward)
        print(RIGHT)
        return reward

    return judge


def close(answer: Any, expected: Any, rtol: float = 1e-6, atol: float = 1e-12) -> bool:
    """Whether the numbers agree. Their shapes must too, apart from axes of length 1."""
    answer, expected = (np.squeeze(np.asarray(one, float)) for one in (answer, expected))
    assert answer.shape == expected.shape, f"Expected {_form(expected)}, not {_form(answer)}."
    return bool(np.allclose(answer, expected, rtol, atol))


def nudged(loss: Callable[..., float], *parameters: float) -> Any:
    """The gradient of `loss`, measured by nudging each parameter, so no formula is given away."""
    nudges = NUDGE * np.eye(len(parameters))
    rises = [loss(*(parameters + nudge)) - loss(*(parameters - nudge)) for nudge in nudges]
    return np.array(rises) / (2 * NUDGE)


def _form(numbers: Any) -> str:
    return f"{' × '.join(map(str, numbers.shape))} numbers" if numbers.ndim else "one number"


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, tuple | list):
        return any(map(_is_blank, answer))
    return answer is ... or answer is None


def _guarded(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args, **options: _call(function, args, options)


def _call(function: Callable[..., Any], args: Any, options: Any) -> Any:
    result = function(*deepcopy(args), **deepcopy(options))  # so `w -= ...` spoils no data
    assert not _is_blank(result), "Your function does not return an answer yet."
    return result
