import pytest

from ..conftest import invoke


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Gale Bank bought Marlow Foods.", "supported"),
        ("The storm sank two boats.", "supported"),
        ("Vantor Shipping plans to buy Skerry Ferries.", "supported"),
        ("Tern Energy owns Kestrel Cables.", "refuted"),
        ("Vantor Shipping bought Skerry Ferries.", "unknown"),
        ("The Northern Millers Authority bought Orrin Home.", "unknown"),
        ("Ines Heron speaks French.", "unknown"),
        ("The moon is made of cheese.", "unknown"),
    ],
)
def test_verdicts(town, claim, verdict):
    assert town.check(claim).verdict == verdict


def test_a_stake_is_no_ownership(town):
    assert town.check("Haldane Capital owns Skerry Ferries.").supporting == []


def test_where_the_text_disagrees_both_sides_are_shown_and_the_newer_decides(town):
    claim = "Dana Okafor works for Gale Bank."
    found = town.check(claim)
    sides = [[row.document for row in rows] for rows in (found.supporting, found.refuting)]
    assert (found.verdict, sides) == ("refuted", [["brill-leaves"], ["okafor-moves"]])
    assert town.check(claim, until="2024-06").verdict == "supported"
    assert "disagrees with itself" in invoke(town.home, "check", claim).stdout


def test_a_table_of_claims_is_checked_and_scored(town, tmp_path):
    rows = ["Priya Raman founded Lantern Works.;Supported", "The moon is made of cheese.;refuted", "No label;maybe"]
    (path := tmp_path / "claims.csv").write_text("\n".join(["Claim;Verdict", *rows]))
    assert [row["verdict"] for row in invoke(town.home, "check", "--claims", path, "--json").rows[:2]] == [
        "supported",
        "unknown",
    ]
    result = invoke(town.home, "eval", "claims", tmp_path, "--json")
    assert (result.rows[0]["accuracy"], "claims.csv:4" in result.stderr) == (0.5, True)
