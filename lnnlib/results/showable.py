"""How a result reaches the code that draws it, which stands above it and loads only on use."""

from collections.abc import Callable
from typing import Any, ClassVar


class Showable:
    """A result that plots itself, and that a notebook shows as tables and charts.

    The package hands in `display` when it loads, so no result imports upwards.
    """

    display: ClassVar[Callable[[], Any]]

    def plot(self) -> Any:
        """The result's charts as a matplotlib `Figure`, to restyle or to keep with `savefig`.

        It is not one of pyplot's windows. The book's pages have no matplotlib, and there it
        gives what `lnnlib.show` does.
        """
        return Showable.display().plot(self)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return Showable.display().as_output(self)._repr_mimebundle_()
