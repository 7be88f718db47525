"""Progress, completion, and the README's examples."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from kgplatform import Platform, Progress
from kgplatform.cli.output import print_table
from kgplatform.cli.progress import Bars

from .conftest import ROOT, write_records

WITH_KGP = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


class Totals(Progress):
    """For each step, its total and what was done of it."""

    def __init__(self):
        self.steps = {}

    @contextmanager
    def step(self, description, total=None, unit=""):
        done = []
        yield done.append
        self.steps[description] = (total, sum(done))


def test_the_bars_of_an_ingest_end_at_their_totals(platform, tmp_path):
    texts = ["Barack Obama visited Paris.", "Mr Obama visited Paris."]
    (triples := tmp_path / "a.jsonl").write_text('{"subject": "A", "relation": "buy", "object": "B"}\n' * 3)
    with Platform(platform.home, totals := Totals()) as watched:
        watched.ingest_triples(triples)
        for count in (1, 2):  # the second finds one document stored
            watched.ingest_text(write_records(tmp_path / "b.jsonl", [{"text": text} for text in texts[:count]]))
        watched.export("facts", tmp_path / "a.csv")
    assert totals.steps["Parsing"] == (len("".join(texts)),) * 2
    assert (totals.steps["Loading triples"], totals.steps["Exporting facts"]) == ((3, 3), (2, 2))
    assert totals.steps["Merging entities"][0] > 0


@pytest.mark.parametrize("terminal", [True, False])
def test_a_long_step_shows_its_rate_and_the_time_left(capsys, monkeypatch, terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(terminal)))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("kgplatform.cli.progress._LINE_EVERY", 0.2)
    with Bars().step("[bold]Parsing", 1_000, "rows") as advance:
        for _ in range(6):
            advance(10)
            time.sleep(0.1)
    shown = capsys.readouterr().err
    assert re.search(r"\[bold\]Parsing.*0/1,000 rows, [\d.]+/s.*\d:\d\d:\d\d", shown)
    assert ("\x1b" in shown) == terminal


@pytest.mark.parametrize(
    ("words", "offered"),
    [("kgp db b", ["backup", "browser"]), ("kgp query ent", ["entities", "entailments", "entailment_graph"])],
)
def test_bash_completes_commands_and_saved_queries(words, offered):
    script = f"""eval "$(kgp completion bash)"
        COMP_WORDS=({words}); COMP_CWORD=2; _kgp_completion kgp; echo "${{COMPREPLY[@]}}" """
    done = subprocess.run(["bash", "-c", script], env=os.environ | WITH_KGP, capture_output=True, text=True, check=True)
    assert done.stdout.split() == offered


@pytest.mark.slow
def test_the_readmes_examples(tmp_path):
    """All but the block that installs. Their output must hold the README's own sample, but for its score."""
    readme = (ROOT / "README.md").read_text()
    blocks = [
        (kind, code) for kind, code in re.findall(r"```(\w+)\n(.*?)```", readme, re.DOTALL) if "make " not in code
    ]
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | WITH_KGP | {"KGP_HOME": "data/example", "BROWSER": "true"}
    runners, printed = {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"]}, ""
    try:
        for kind, code in blocks:
            if kind == "text":
                assert re.sub(r"\(0\.\d+\)", "", code) in re.sub(r"\(0\.\d+\)", "", printed)
                continue
            done = subprocess.run(
                [*runners[kind], code], cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
            )
            assert done.returncode == 0, done.stderr
            assert "No rows" not in done.stderr
            printed += done.stdout
    finally:
        Platform(tmp_path / "data/example").stop()
    assert {"sh", "python", "text"} == {kind for kind, _ in blocks}
    assert (tmp_path / "pairs.csv").exists()


def test_every_link_of_the_manual_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_a_long_table_has_a_plain_line_for_each_row(capsys):
    print_table(["name", "count"], [("[bold]{0}\n\x1b", 5), *(("a", 1000 + i) for i in range(1000))])
    lines = capsys.readouterr().out.splitlines()
    assert (len(lines), lines[:3]) == (
        1002,
        ["name              count", "[bold]{0}\\n\\x1b       5", "a                 1,000"],
    )
