"""Find the repository's address, from which the launch buttons and the site's address follow."""

import os
import re
import shutil
import subprocess
from pathlib import Path

ON_GITHUB = re.compile(r"(?:^|[/@])github\.com[:/](?P<owner>[\w-]+)/(?P<name>[\w.-]+?)(\.git)?/?$")


def repository_url(setting: str, folder: Path) -> str:
    """The setting, else the repository that GitHub Actions runs in, else origin, else ""."""
    if setting:
        return setting.removesuffix("/").removesuffix(".git")
    if name := os.environ.get("GITHUB_REPOSITORY"):
        return f"https://github.com/{name}"
    # Rebuilt from its parts, because a remote may hold a token or be an SSH address.
    remote = ON_GITHUB.search(_git(folder, "remote", "get-url", "origin"))
    return f"https://github.com/{remote['owner']}/{remote['name']}" if remote else ""


def pages_url(repository: str) -> str:
    if not (found := ON_GITHUB.search(repository)):
        return ""
    host = f"{found['owner'].lower()}.github.io"
    return f"https://{host}/" + ("" if found["name"].lower() == host else f"{found['name']}/")


def site_url(setting: str, repository: str) -> str:
    """The setting, else the repository's address on GitHub Pages, ending in a slash, else ""."""
    site = setting or pages_url(repository)
    return site and site.rstrip("/") + "/"


def commit(folder: Path) -> str:
    """The commit that is checked out, or "" outside git."""
    return _git(folder, "rev-parse", "--verify", "--quiet", "HEAD")


def _git(folder: Path, *words: str) -> str:
    if not shutil.which("git"):
        return ""
    return subprocess.run(
        ["git", *words], cwd=folder, capture_output=True, text=True
    ).stdout.strip()
