"""The buttons that lead to the repository, to Binder and to Colab."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from tools.repository import repository_url, site_url

# Colab opens only what is on GitHub, so .github/publish-notebooks puts the downloads there.
NOTEBOOKS_BRANCH = "built-notebooks"


def fill_in(app: Sphinx, config: Config) -> None:
    theme = config.html_theme_options
    url = theme["repository_url"] = repository_url(theme["repository_url"], app.srcdir)
    theme["use_repository_button"] = bool(url)
    if not url:
        theme["launch_buttons"] = {}
    elif not url.startswith("https://github.com/"):
        theme["launch_buttons"].pop("colab_url", None)
    config.html_baseurl = config.html_context["site_url"] = site_url(config.html_baseurl, url)


def aim_colab(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """The repository's own notebook has no install line, and its prose needs MyST."""
    branch = app.config.html_theme_options["repository_branch"]
    for menu in context.get("header_buttons", ()):
        for button in menu.get("buttons", ()):
            if button.get("text") == "Colab":
                button["url"] = button["url"].replace(
                    f"/blob/{branch}/", f"/blob/{NOTEBOOKS_BRANCH}/"
                )


def setup(app: Sphinx) -> None:
    app.connect("config-inited", fill_in)
    app.connect("html-page-context", aim_colab, priority=550)  # After the theme makes its menu.
