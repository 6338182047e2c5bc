"""Find the repository's address, from which the launch buttons and the site's address follow."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

ON_GITHUB = re.compile(r"(?:^|[/@])github\.com[:/](?P<owner>[\w-]+)/(?P<name>[\w.-]+?)(\.git)?/?$")


def repository_url(setting: str, folder: Path) -> str:
    """The setting, else the repository that GitHub Actions runs in, else origin, else ""."""
    if setting:
        return setting.removesuffix("/").removesuffix(".git")
    if name := os.environ.get("GITHUB_REPOSITORY"):
        return f"https://github.com/{name}"
    # Rebuilt from its parts, because a remote may hold a token or be an SSH address.
    remote = ON_GITHUB.search(_origin(folder))
    return f"https://github.com/{remote['owner']}/{remote['name']}" if remote else ""


def pages_url(repository: str) -> str:
    if not (found := ON_GITHUB.search(repository)):
        return ""
    host = f"{found['owner'].lower()}.github.io"
    return f"https://{host}/" + ("" if found["name"].lower() == host else f"{found['name']}/")


def _origin(folder: Path) -> str:
    if not shutil.which("git"):
        return ""
    command = ["git", "remote", "get-url", "origin"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout.strip()


def fill_in(app: Sphinx, config: Config) -> None:
    theme = config.html_theme_options
    url = theme["repository_url"] = repository_url(theme["repository_url"], app.srcdir)
    theme["use_repository_button"] = bool(url)
    if not url:
        theme["launch_buttons"] = {}
    site = config.html_baseurl or pages_url(url)
    config.html_baseurl = config.html_context["site_url"] = site and site.rstrip("/") + "/"


def setup(app: Sphinx) -> None:
    app.connect("config-inited", fill_in)
