import inspect
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from collections import Counter
from functools import partial
from itertools import chain
from pathlib import Path

import pytest

from kgplatform import Platform
from kgplatform.store.jars import VERSION

from .conftest import KGP, ROOT, invoke, run_kgp


def test_help_loads_no_heavy_library():
    done = run_kgp("--help", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"torch", "spacy", "neo4j", "numpy"}


def test_status_and_query_load_no_library_of_tables(platform):
    for words in (["status"], ["query", "runs"]):
        done = run_kgp("--home", platform.home, *words, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
        loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
        assert (done.returncode, "neo4j" in loaded) == (0, True)
        assert not loaded & {"torch", "pandas.core", "pyarrow.lib"}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_buffered_output_is_written_or_the_command_fails(tmp_path):
    command = [*KGP, "--home", tmp_path, "query", "--json"]
    run = partial(subprocess.run, stderr=subprocess.PIPE, text=True, env={**os.environ, "PYTHONUNBUFFERED": ""})
    done = run(command, stdout=subprocess.PIPE)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, len(Platform.saved_queries()))
    with Path("/dev/full").open("w") as full:
        failed = run([*KGP, "--home", tmp_path, "fetch", "--json"], stdout=full)
    assert (failed.returncode, "No space left" in failed.stderr, "Traceback" in failed.stderr) == (1, True, False)


def test_each_method_is_its_subjects_function_with_one_signature(tmp_path):
    platform = Platform(tmp_path)
    names = [name for name in vars(Platform) if name[0] != "_" and name not in ("home", "close", "saved_queries")]
    for name in names:
        method = getattr(platform, name)
        assert (method.__name__, method.__func__, bool(method.__doc__)) == (name, getattr(Platform, name), True)
        assert "context" not in inspect.signature(method).parameters
    documented = set(re.findall(r"[`(.](\w+)[`(]", "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))))
    assert set(names) - documented == set()


def test_no_two_classes_have_one_name():
    """But for the classes of py2neo, which are named for the graph's labels."""
    files = [path for top in ("kgplatform", "cli", "loaders", "models") for path in (ROOT / top).rglob("*.py")]
    found = (re.findall(r"^class ([A-Z]\w*)", path.read_text(), re.M) for path in files if path.name != "ogm.py")
    counts = Counter(chain.from_iterable(found))
    assert (len(counts) > 100, [name for name, count in counts.items() if count > 1]) == (True, [])


def test_the_wheel_would_hold_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    walked = os.walk(ROOT / "kgplatform", followlinks=True)
    assert {
        os.path.relpath(folder, ROOT).replace(os.sep, ".") for folder, _, files in walked if "__init__.py" in files
    } == set(listed)


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="needs docker-compose")
def test_the_compose_file():
    def config(**variables):
        command = ["docker-compose", "--env-file", os.devnull, "--profile", "*", "config", "--format", "json"]
        return subprocess.run(
            command, cwd=ROOT, env={**os.environ, **variables}, capture_output=True, text=True, check=False
        )

    assert "KGP_NEO4J_PASSWORD" in config().stderr
    services = json.loads(config(KGP_NEO4J_PASSWORD="a/password").stdout)["services"]
    assert services["neo4j"]["image"] == f"neo4j:{VERSION}-community"
    assert [port["host_ip"] for port in services["neo4j"]["ports"]] == ["127.0.0.1"] * 2
    assert services["kgp"]["depends_on"]["neo4j"]["condition"] == "service_healthy"
    [work] = [volume for volume in services["kgp"]["volumes"] if volume["target"] == "/data"]
    assert (Path(work["source"]), work.get("read_only")) == (ROOT, None)
    assert [port["host_ip"] for port in services["serve"]["ports"]] == ["127.0.0.1"]
    settings = services["neo4j"]["environment"]
    assert ("NEO4J_AUTH" in settings, settings["KGP_NEO4J_PASSWORD"]) == (False, "a/password")
    assert settings["NEO4J_server_fleet__discovery_enabled"] == settings["NEO4J_dbms_fleet__manager_enabled"] == "false"


@pytest.mark.slow
def test_the_demo(tmp_path):
    try:
        result = invoke(tmp_path, "demo", "--full")
    finally:
        invoke(tmp_path / "demo", "db", "stop")
    assert "entailed from" in result.stdout
    assert "research purposes only" in result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_job_runs_when_installed_outside_the_checkout(tmp_path, source):
    """The libraries are this environment's, so only the package itself is installed."""
    run, target = (
        partial(subprocess.run, cwd=tmp_path, check=True, capture_output=True, text=True),
        f"git+{ROOT.as_uri()}",
    )
    if source == "wheel":
        run(["git", "clone", ROOT, "clone"])
        run([sys.executable, "-m", "pip", "wheel", "--no-deps", "./clone"])
        [target] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env")
    python, [packages] = tmp_path / "env" / "bin" / "python", (tmp_path / "env").glob("lib/*/site-packages")
    run([sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", target])
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    kgp = [python.with_name("kgp"), "--home", "home"]
    assert str(packages) in run([python, "-c", "import kgplatform.cli as cli; print(cli.__file__)"]).stdout
    try:
        assert "Some entailments" in run([*kgp, "build", ROOT / "examples" / "news.jsonl"]).stdout
        assert "Quillon Corp" in run([*kgp, "ask", "Who bought Marlow Foods?"]).stdout
    finally:
        run([*kgp, "db", "stop"])
