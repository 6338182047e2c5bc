"""A pytest plugin that runs and compares the chapters as `make refresh` stored them."""

import os
from collections.abc import Generator
from unittest.mock import patch

import nbval.kernel
import pytest
from nbformat import NotebookNode
from nbval.plugin import IPyNbCell

from tools.chapters import EMBEDDED_IMAGE, KERNEL_ENVIRONMENT, keep_static
from tools.kernels import Manager


def pytest_configure() -> None:
    nbval.kernel.KernelManager = Manager


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None]:
    if not isinstance(item, IPyNbCell):
        return (yield)
    compare = item.compare_outputs

    def compare_static(fresh: list[NotebookNode], stored: list[NotebookNode]) -> bool:
        keep_static(fresh)
        return compare(fresh, stored)

    item.compare_outputs = compare_static
    item.output_timeout = 120  # Its own 5 s is short on a busy machine.
    # A drawing differs between machines. Its alt text, which holds its numbers, must not.
    item.parent.sanitize_patterns[EMBEDDED_IMAGE] = "data:image"
    with patch.dict(os.environ, KERNEL_ENVIRONMENT):  # The first cell's set-up starts the kernel.
        return (yield)
