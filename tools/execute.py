"""Run a notebook as JupyterLab would, the {eval} roles in its prose included."""

import os
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from tools.chapters import KERNEL_ENVIRONMENT, expressions, keep_static
from tools.kernels import AsyncManager


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Fill in the notebook's outputs. Raises CellExecutionError at the first failure."""
    client = NotebookClient(
        notebook,
        kernel_manager_class=AsyncManager,
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
        resources={"metadata": {"path": str(folder)}},
    )
    client.reset_execution_trackers()
    with client.setup_kernel(env={**os.environ, **KERNEL_ENVIRONMENT}):
        for index, cell in enumerate(notebook.cells):
            if cell.cell_type == "code":
                client.execute_cell(cell, index, execution_count=client.code_cells_executed + 1)
                keep_static(cell.outputs)
            elif wanted := expressions(cell):
                # Where jupyterlab-myst looks for the values to show before the notebook is run.
                cell.metadata.user_expressions = [_evaluate(client, each) for each in wanted]


def _evaluate(client: NotebookClient, expression: str) -> dict[str, object]:
    assert client.kc is not None
    request = client.kc.execute("", store_history=False, user_expressions={"it": expression})
    reply = client.wait_for_reply(request)
    assert reply is not None
    result = reply["content"]["user_expressions"]["it"]
    if result["status"] != "ok":
        name, value = result["ename"], result["evalue"]
        raise CellExecutionError(f"{{eval}}`{expression}` raised {name}: {value}", name, value)
    return {"expression": expression, "result": result}
