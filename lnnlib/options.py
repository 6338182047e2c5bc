"""An option is declared once, as a key of a TypedDict: `name: Annotated[type, Option(...)]`.

Editors read the TypedDict. Checked settings, signatures, help, flags and sweep axes follow from
its `Option`s.
"""

import difflib
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, make_dataclass, replace
from functools import cache, wraps
from inspect import Parameter
from typing import Any, TypeVar, cast, get_args, get_type_hints

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    """`check(name, value)` returns the value or raises. A sweep can list one that `varies`."""

    default: Any
    check: Callable[[str, Any], Any]
    help: str
    varies: bool = False
    kind: Any = None  # filled in from the annotation


@cache
def declared(declaration: type) -> dict[str, Option]:
    hints = get_type_hints(declaration, include_extras=True)
    pairs = {name: get_args(hint) for name, hint in hints.items()}
    return {name: replace(option, kind=kind) for name, (kind, option) in pairs.items()}


def checked(declaration: type, given: Any) -> dict[str, Any]:
    """Every option's value: the given one, or else its default."""
    values = {}
    for name, option in declared(declaration).items():
        value = given.get(name, option.default)
        values[name] = value if value is option.default else option.check(name, value)
    return values


def settings(declaration: type) -> Any:
    """A frozen dataclass with a checked field for each option. Its `check` then sees them all."""
    options = declared(declaration)

    def check(self: Any) -> None:
        vars(self).update(checked(declaration, vars(self)))
        self.check()

    fields = [(name, one.kind, field(default=one.default)) for name, one in options.items()]
    methods = {"__post_init__": check}
    return make_dataclass("Settings", fields, namespace=methods, frozen=True, kw_only=True)


def among(declaration: type, given: Any) -> dict[str, Any]:
    """The given values whose options are in this declaration."""
    return {name: value for name, value in given.items() if name in declared(declaration)}


def takes(
    declaration: type, positional: Sequence[str] = (), **defaults: Any
) -> Callable[[Function], Function]:
    """Spell out a function's `**options` in its signature, and at the end of its `Args:`.

    The keywords named in `positional` may also be given by position, in the place of `*_`.
    """
    options = declared(declaration)

    def decorate(function: Function) -> Function:
        own = inspect.signature(function)
        first = [one for one in own.parameters.values() if one.kind is one.POSITIONAL_OR_KEYWORD]
        later = {name: one for name, one in own.parameters.items() if one.kind is one.KEYWORD_ONLY}
        for name, option in options.items():
            default = defaults.get(name, option.default)
            later[name] = Parameter(name, Parameter.KEYWORD_ONLY, default=default)
        first += [
            later.pop(name).replace(kind=Parameter.POSITIONAL_OR_KEYWORD) for name in positional
        ]
        signature = own.replace(parameters=[*first, *later.values()])
        order = [one.name for one in first]
        title = function.__qualname__.removesuffix(".__init__")

        @wraps(function)
        def call(*values: Any, **named: Any) -> Any:
            for name in named.keys() - signature.parameters:
                close = difflib.get_close_matches(name, signature.parameters, 1)
                hint = f"; did you mean {close[0]!r}?" if close else ""
                raise TypeError(f"{title}() has no option {name!r}{hint}")
            by_position = dict(zip(order, values, strict=False))
            if len(values) > len(order) or named.keys() & by_position:
                signature.bind(*values, **named)  # which raises Python's own error
            return function(**by_position, **named)

        lines = [f"    {name}: {option.help}" for name, option in options.items()]
        call.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), *lines])
        call.__signature__ = signature  # type: ignore[attr-defined]
        return cast(Function, call)

    return decorate
