"""Tables of pairs: a row out for each row in, and no answer from a cut."""

import pytest

from kgplatform import InputError, KgpWarning, Platform
from kgplatform.runtime.settings import DEFAULT_NLI

from ..conftest import invoke

LONG = "Acme, bought, Borex as all said while " + "it rained and " * 200 + "Acme did not buy Borex"
COMMANDS = {"nli": ([], "label"), "entails": (["--nli", DEFAULT_NLI], "score")}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_row_comes_back_with_its_line_and_id(tmp_path, command):
    good = "Acme, bought, Borex\tAcme, owns, Borex"
    rows = [f"007\t{good}", f"b\t{good}\textra", "", "c\tAcme, bought, Borex\t", f"d\t{LONG}\tAcme, bought, Borex"]
    (path := tmp_path / "a.tsv").write_text("\n".join(["ID\tpremise\thypothesis", *rows, f"\t{good}", f"f\t{good}\tx"]))
    options, answer = COMMANDS[command]
    result = invoke(tmp_path, command, "--pairs", path, *options, "--json")
    assert [(row["line"], row["id"], row[answer] is not None, (row["error"] or "")[:10]) for row in result.rows] == [
        (2, "007", True, ""),
        (3, None, False, "more cells"),
        (5, "c", False, "no hypothe"),
        (6, "d", False, "longer tha"),
        (7, None, True, ""),
        (8, None, False, "more cells"),
    ]
    assert "a.tsv:3" in result.stderr
    assert invoke(tmp_path, command, "--pairs", path, *options).stdout.splitlines()[2].split()[:2] == ["2", "007"]
    assert [row["line"] for row in invoke(tmp_path, "lookup", "--pairs", path, "--json").rows] == [2, 3, 5, 6, 7, 8]


def test_one_long_pair_is_refused(tmp_path):
    with pytest.raises(InputError, match="512 sub-words"):
        Platform(tmp_path).nli(LONG, "Acme bought Borex.")
    with pytest.raises(InputError, match="512 sub-words"):
        Platform(tmp_path).entails(LONG, "Acme, bought, Borex", nli=DEFAULT_NLI)


def test_python_is_warned_of_what_the_command_would_say(platform, tmp_path):
    (path := tmp_path / "a.csv").write_text("premise,hypothesis,text\nA man eats.,,Hello there.\n")
    (triples := tmp_path / "b.csv").write_text("subject,relation,object,note\nA,buy,B,x\n")
    for call, said in (
        (lambda: list(platform.read_pairs(path)), "1 x no hypothesis"),
        (lambda: platform.build(path), "Nothing was trained"),
        (lambda: platform.ingest_triples(triples), "columns that are not stored: note"),
        (lambda: platform.query("facts", {"entity": "Nobody"}), "No entity"),
        (lambda: platform.frame("predictions"), "None are stored"),
    ):
        with pytest.warns(KgpWarning, match=said) as caught:
            call()
        assert {warning.filename for warning in caught if warning.category is KgpWarning} == {__file__}
