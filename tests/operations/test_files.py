"""The one writer of files."""

import subprocess
import sys

import pytest

from kgplatform import InputError
from kgplatform.runtime.files import replacing

from ..conftest import invoke


def test_an_export_touches_no_other_file_and_keeps_the_mode_and_the_link(platform, tmp_path):
    (hidden := tmp_path / ".g.csv").write_text("mine")
    (path := tmp_path / "g.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(path)
    for target in (path, link):
        invoke(platform.home, "export", "facts", target, "--overwrite")
    assert (hidden.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == ("mine", 0o600, True)
    assert (sorted(tmp_path.iterdir()), "subject" in path.read_text()) == ([hidden, path, link], True)


def test_a_private_file_is_never_open_to_others_and_one_that_appears_meanwhile_stays(tmp_path):
    (path := tmp_path / "a.csv").touch(0o600)
    with replacing(path) as scratch:
        assert scratch.stat().st_mode & 0o777 == 0o600
    with pytest.raises(InputError, match="--overwrite"), replacing(late := tmp_path / "b.csv", overwrite=False):
        late.write_text("mine")
    assert late.read_text() == "mine"


def test_what_a_killed_writer_left_goes_at_the_next_write(tmp_path):
    killed = "import os, pathlib, kgplatform.runtime.files as f\nwith f.replacing(pathlib.Path('a.csv')): os._exit(0)"
    subprocess.run([sys.executable, "-c", killed], cwd=tmp_path, check=True)
    assert len(list(tmp_path.iterdir())) == 1
    with replacing(tmp_path / "a.csv"):
        pass
    assert list(tmp_path.iterdir()) == [tmp_path / "a.csv"]


@pytest.mark.parametrize(("option", "name"), [("--html", "a.html"), ("--plot", "a.png")])
def test_a_report_replaces_no_file_unasked(built, tmp_path, option, name):
    (path := tmp_path / name).write_text("mine")
    assert "--overwrite" in invoke(built.home, "eval", "links", option, path, status=1).stderr
    assert path.read_text() == "mine"
    invoke(built.home, "eval", "links", option, path, "--overwrite")
    assert path.stat().st_size > 1000


def test_a_graph_replaces_no_file_unasked(built, tmp_path):
    [row] = invoke(built.home, "export", "sim", tmp_path, "--json").rows
    (path := tmp_path / row["files"][-1]).write_text("mine")
    assert "--overwrite" in invoke(built.home, "export", "sim", tmp_path, status=1).stderr
    assert path.read_text() == "mine"
    invoke(built.home, "export", "sim", tmp_path, "--overwrite")
    assert "predicate:" in path.read_text()
