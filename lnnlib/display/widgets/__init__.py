"""An explorer as ipywidgets."""

from lnnlib.display.widgets.panel import Panel

__all__ = ["Panel"]
