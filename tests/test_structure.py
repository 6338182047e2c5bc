import ast
import re
from collections import Counter

from tools import ROOT

MODULES = {path: ast.parse(path.read_text("utf-8")) for path in (ROOT / "lnnlib").rglob("*.py")}


def test_imports_point_down_the_table_in_the_docs():
    text = (ROOT / "docs/extending.md").read_text("utf-8").partition("| Package |")[2]
    rows = re.findall(r"^\| (`.*?) \|", text.partition("\n\n")[0], re.MULTILINE)
    height = {name: -at for at, row in enumerate(rows) for name in re.findall(r"`(\w+)`", row)}
    upwards = [
        (path.name, node.module)
        for path, tree in MODULES.items()
        if (own := path.relative_to(ROOT).parts[1]) in height
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith("lnnlib.")
        if height.get(node.module.split(".")[1], height[own]) > height[own]
    ]
    assert {path.parent.name for path in (ROOT / "lnnlib").glob("*/__init__.py")} == set(height)
    assert upwards == []


def test_no_class_name_means_two_things():
    names = [n.name for tree in MODULES.values() for n in tree.body if isinstance(n, ast.ClassDef)]
    assert [name for name, count in Counter(names).items() if count > 1 and name[0] != "_"] == []
