from tools.site import npm


def test_npm_is_run_by_the_path_that_was_found(tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(npm, "MODULES", tmp_path)
    monkeypatch.setattr(npm.shutil, "which", lambda name: f"C:/nodejs/{name}.cmd")
    monkeypatch.setattr(npm.subprocess, "run", lambda command, **_: commands.append(command[:2]))
    npm.install()
    assert commands == [["C:/nodejs/npm.cmd", "ci"]]
