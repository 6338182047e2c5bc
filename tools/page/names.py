"""What a piece of code does with the names around it, in order, as far as its text shows."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["read", "set", "import", "change", "call", "pass"]

# Calls that change something even where their result is used.
METHODS_THAT_CHANGE = re.compile(r"pop\w*|setdefault")
FUNCTIONS_THAT_CHANGE = re.compile(r"next|(.*\.)?(shuffle|copyto|fill_diagonal|put|heap\w+)")
SETTINGS = re.compile(r".*\.(set\w+|seed|\w*filter\w*)|(.*\.)?random\.(?!default_rng)[a-z_]+")
# Things that every use moves on, such as a random generator.
STREAMS = re.compile(r"iter|zip|map|.*\b(default_rng|Generator|Random|RandomState)")


@dataclass(frozen=True)
class Use:
    """One use of a name.

    A "call" is of a method whose result is dropped, and a "pass" hands the name to the function
    `to`. A "set" that is not `certain` may leave the earlier value. Its `later` uses happen
    wherever the name is read, as a function's do. It may make the name a second one for all or
    part of the value `shares`.
    """

    kind: Kind
    name: str
    certain: bool = True
    later: tuple["Use", ...] = ()
    changes_arguments: bool = False
    to: str = ""
    shares: str = ""


def uses(*nodes: ast.AST | None) -> Iterator[Use]:
    for node in nodes:
        match node:
            case None:
                pass
            case ast.Name(name, context):
                yield Use("read" if isinstance(context, ast.Load | ast.Del) else "set", name)
                yield from [Use("set", name)] if isinstance(context, ast.Del) else []
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                yield from uses(*ast.iter_child_nodes(node))
                yield from _on_root("change", node)
            case ast.Import(names) | ast.ImportFrom(names=names):
                yield from (Use("import", one.asname or one.name.split(".")[0]) for one in names)
            case ast.Assign(targets, value):
                yield from uses(value)
                yield from (use for target in targets for use in _assign(target, value))
            case ast.AnnAssign(target, value=value) | ast.NamedExpr(target, value):
                yield from uses(value, value and target)
            case ast.AugAssign(target, value=value):
                yield from uses(value)
                yield from _on_root("change", target)
                yield from _assign(target, target)
            case ast.For(target, rows, body, otherwise):
                yield from uses(rows)
                yield from (replace(use, shares=_root(rows)) for use in uses(target))
                yield from uses(*body, *otherwise)
            case ast.If(test, body, otherwise):
                yield from uses(test)
                yield from _one_of([body, otherwise])
            case ast.Try(body, handlers, otherwise, final):
                yield from _one_of([[*body, *otherwise], *([one] for one in handlers)])
                yield from uses(*final)
            case ast.Match(subject, cases):
                yield from uses(subject)
                yield from _one_of([[], *([one] for one in cases)])
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                yield Use("set", name)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                yield from uses(*node.decorator_list, node.args, node.returns)
                yield _function(node.name, node)
                if node.decorator_list:  # a decorator may use the function at once
                    yield Use("read", node.name)
            case ast.ClassDef():
                inside = tuple(_free(list(uses(*ast.iter_child_nodes(node))), set()))
                yield from [*inside, Use("set", node.name, later=inside)]
            case ast.Lambda():
                yield from [*uses(node.args), *_function("", node).later]
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                yield from uses(node.generators[0].iter)
                yield from _free(list(uses(*ast.iter_child_nodes(node))), set())
            case ast.Expr(ast.Call(ast.Attribute() as method) as call):
                yield from uses(call)
                yield from _on_root("call", method)
            case ast.Call():
                yield from uses(*ast.iter_child_nodes(node))
                yield from _effects(node)
            case _:
                yield from uses(*ast.iter_child_nodes(node))


def _root(node: ast.expr) -> str:
    """The `a` in `a.b[c].d`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _on_root(kind: Kind, node: ast.expr, to: str = "") -> list[Use]:
    return [Use(kind, name, to=to)] if (name := _root(node)) else []


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _effects(call: ast.Call) -> Iterator[Use]:
    function = _dotted(call.func)
    if SETTINGS.fullmatch(function) or METHODS_THAT_CHANGE.fullmatch(function.split(".")[-1]):
        yield from _on_root("change", call.func)
    for given in call.args:
        kind: Kind = "change" if FUNCTIONS_THAT_CHANGE.fullmatch(function) else "pass"
        yield from _on_root(kind, given, function)
    for option in call.keywords:
        yield from _on_root("change" if option.arg == "out" else "pass", option.value, function)


def _assign(target: ast.expr, value: ast.expr) -> Iterator[Use]:
    match target, value:
        case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
            for pair in zip(targets, values, strict=True):
                yield from _assign(*pair)
        case ast.Name(name), ast.Lambda():
            yield _function(name, value)
        case ast.Name(name), _ if _is_stream(value):
            yield Use("set", name, later=(Use("change", name),))
        case _:
            yield from (replace(use, shares=_root(value)) for use in uses(target))


def _is_stream(value: ast.expr) -> bool:
    if isinstance(value, ast.Call):
        return bool(STREAMS.fullmatch(_dotted(value.func)))
    return isinstance(value, ast.GeneratorExp)


def _one_of(branches: Sequence[Sequence[ast.AST]]) -> Iterator[Use]:
    """A name is set for certain only if every branch sets it."""
    each = [list(uses(*branch)) for branch in branches]
    sets = [{use.name for use in one if use.kind == "set" and use.certain} for one in each]
    always = set.intersection(*sets)
    for one in each:
        own: set[str] = set()
        for use in one:
            if use.kind == "set":
                own |= {use.name} if use.certain else set()
                yield replace(use, certain=use.name in always)
            elif use.name not in own:
                yield use


def _function(name: str, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Use:
    inside = list(uses(*(node.body if isinstance(node.body, list) else [node.body])))
    parameters = {one.arg for one in ast.walk(node.args) if isinstance(one, ast.arg)}
    shared = {name for one in ast.walk(node) if isinstance(one, ast.Global) for name in one.names}
    changes = any(use.kind in ("change", "call") and use.name in parameters for use in inside)
    later = tuple(_free(inside, parameters, shared))
    return Use("set", name, later=later, changes_arguments=changes)


def _free(inside: list[Use], local: set[str], shared: set[str] | None = None) -> Iterator[Use]:
    """Those of a scope's uses that reach outside it."""
    local = local | {use.name for use in inside if use.kind in ("set", "import")}
    local -= shared or set()
    for use in (one for outer in inside for one in (outer, *outer.later)):
        if use.name not in local:
            yield replace(use, certain=False)
