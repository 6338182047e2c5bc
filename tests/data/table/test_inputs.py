"""Small tables in shapes that people's files have. `inputs/expected.json` says what is peculiar."""

import json
import re
from pathlib import Path

import pytest

from lnnlib.cli import main

INPUTS = Path(__file__).with_name("inputs")
CASES = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
# The files that leave a doubt, and the answer, which the message must offer word for word.
ANSWERS = {
    "missing_code.csv": "--missing=-9999",
    "list_in_another_column.csv": "--decimal '.'",
    "numbers_for_names.csv": "--header 1",
}


def compare(case, columns, *flags):
    chosen = [f"--y={columns['y']}", *(f"--x={name}" for name in columns["x"])]
    main(["compare", str(INPUTS / case["file"]), *chosen, *flags, "--json", "--steps=10"])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_command_gives_the_right_line(case, capsys):
    flags = case.get("flags", [])
    if answer := ANSWERS.get(case["file"]):
        assert case["may_ask"]
        with pytest.raises(SystemExit, match="2"):
            compare(case, case)
        assert re.fullmatch(f"lnnlib: error: line \\d.*{answer}.*\n", capsys.readouterr().err)
        flags = answer.replace("'", "").split()
    compare(case, case, *flags)
    got = json.loads(capsys.readouterr().out)
    assert got["rows"] == case["rows"]
    expected = pytest.approx([*case["slope"], case["intercept"]], abs=1e-9)
    assert [*got["slope"], got["intercept"]] == expected
    lines = got["lines"]
    counted = lines["header"] + lines["data"] + lines["dropped"] + sum(lines["skipped"].values())
    assert counted == lines["total"]
    if "must_refuse" in case:
        with pytest.raises(SystemExit, match="2"):
            compare(case, case["must_refuse"])
