import shutil
import subprocess

import pytest

from tools.repository import pages_url, repository_url

ADDRESS = "https://github.com/someone/a.book"


@pytest.fixture
def clone_of(tmp_path, monkeypatch):
    if not shutil.which("git"):
        pytest.skip("git is not on PATH")
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)

    def clone(remote):
        for command in (["init", "-q"], ["remote", "add", "origin", remote]):
            subprocess.run(["git", *command], cwd=tmp_path, check=True)
        return tmp_path

    return clone


@pytest.mark.parametrize(
    ("remote", "expected"),
    [
        (ADDRESS, ADDRESS),
        (f"{ADDRESS}.git", ADDRESS),
        ("git@github.com:someone/a.book.git", ADDRESS),
        ("ssh://git@github.com/someone/a.book", ADDRESS),
        ("https://someone:a-token@github.com/someone/a.book.git", ADDRESS),
        ("../another/clone", ""),
        ("https://example.org/someone/a.book", ""),
    ],
)
def test_only_a_remote_on_github_gives_an_address(clone_of, remote, expected):
    assert repository_url("", clone_of(remote)) == expected


def test_the_setting_comes_before_github_actions_which_comes_before_origin(clone_of, monkeypatch):
    folder = clone_of(ADDRESS)
    monkeypatch.setenv("GITHUB_REPOSITORY", "a/fork")
    assert repository_url("", folder) == "https://github.com/a/fork"
    assert repository_url("https://github.com/my/choice.git", folder).endswith("/my/choice")


def test_the_address_on_pages():
    assert pages_url(ADDRESS) == "https://someone.github.io/a.book/"
    assert pages_url("https://github.com/Me/me.github.io") == "https://me.github.io/"
    assert pages_url("") == ""
