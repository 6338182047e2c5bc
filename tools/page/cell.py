"""A cell's code, in the two forms in which it runs: for the reader, and for a cell below."""

import ast
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tools.page.names import Use, uses

SHOWING = {"display", "explore", "plot", "print", "show", "table"}
DOUBT = "__doubt__"


@dataclass(frozen=True)
class Cell:
    """`original` is the book's code, and `source` the reader's. No cell needs a `private` one."""

    source: str
    original: str = ""
    private: bool = False

    def shown(self, file: str = "") -> ast.Module:
        """The book's asserts hold for the book's code, so after an edit they only remark."""
        return _Claims(self.original, keep=True).visit(ast.parse(self.source, file))

    def quiet(self, file: str = "") -> ast.Module:
        """Without the book's asserts, and without a last line that only shows something."""
        tree = _Claims(self.original, keep=False).visit(ast.parse(self.source, file))
        match tree.body[-1:]:
            case [ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name)))] if name in SHOWING:
                tree.body.pop()
        return tree

    @cached_property
    def shown_uses(self) -> list[Use]:
        return list(uses(self.shown()))

    @cached_property
    def quiet_uses(self) -> list[Use]:
        """While an edit does not parse, the cell stands for what the book's code defines."""
        try:
            return list(uses(self.quiet()))
        except SyntaxError:
            return Cell(self.original).quiet_uses if self.original != self.source else []


class _Claims(ast.NodeTransformer):
    """Rewrites the asserts that come from `original`, apart from those inside functions."""

    def __init__(self, original: str, keep: bool) -> None:
        asserts = (one for one in ast.walk(ast.parse(original)) if isinstance(one, ast.Assert))
        self.claims, self.keep = {ast.dump(one) for one in asserts}, keep

    def generic_visit(self, node: Any) -> Any:
        is_opaque = isinstance(node, ast.expr | ast.FunctionDef | ast.ClassDef)
        return node if is_opaque else super().generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        if ast.dump(node) not in self.claims:
            return node
        doubt = ast.Call(ast.Name(DOUBT, ast.Load()), [ast.Constant(node.lineno)], [])
        stand_in = ast.If(node.test, [ast.Pass()], [ast.Expr(doubt)]) if self.keep else ast.Pass()
        return ast.fix_missing_locations(ast.copy_location(stand_in, node))
