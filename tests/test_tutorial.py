import re
import runpy
import shlex

from .conftest import ROOT, invoke


def test_the_tutorial_gives_what_it_shows(platform, tmp_path, monkeypatch):
    """Each line that it shows under a command is in that command's output, but for the scores."""

    def plain(text):
        return " ".join(re.sub(r"\(?\d\.\d\d+\)?", "", text).split())

    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    blocks = "".join(re.findall(r"```console\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text(), re.DOTALL))
    steps = [step.splitlines() for step in blocks.split("$ kgp ")[1:]]
    assert len(steps) > 6
    for command, *shown in steps:
        output = plain(invoke(platform.home, *shlex.split(command)).output.replace(f"{ROOT}/", ".../"))
        assert [line for line in shown if plain(line) not in output] == [], command
    assert '"Fjell Storage","be subsidiary of","Tern Energy"' in (tmp_path / "pairs.csv").read_text()


def test_the_reference_is_that_of_the_docstrings():
    assert runpy.run_path(ROOT / "scripts" / "reference.py")["page"]() == (ROOT / "docs" / "reference.md").read_text()
