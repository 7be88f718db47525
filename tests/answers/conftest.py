import pytest

from ..conftest import ROOT, clear

MORE = {
    "snarf": "Quill Corp snarfed Pindle last year.",
    "fine": "The Northern Millers Authority fined Orrin Home in May.",
    "bexo": "Bexo Labs recalled tavomycin on Friday.",
    "tavomycin": "Tavomycin, an antibiotic, is made in Cork.",
    "dunmore": "Dunmore Stores does not sell antibiotics.",
    "aster": "Aster Gears is a subsidiary of Norrland Power.",
    "fjell": "Fjell Storage, a wholly owned unit of Tern Energy, builds batteries.",
    "kestrel": "Tern Energy does not own Kestrel Cables.",
    "omicron": "Zeta Inc will buy Omicron Ltd next month.",
    "choir": "The choir was led by Ola Berg, Mina Roy and Tom Aske.",
    "turbines": "In March, Kelp Group acquired Brightwater Turbines.",
    "software": "Kelp Group acquired Corvid Software.",
    "moved": "Ola Berg moved to Bergen in 2011.",
    "markup": "Ulla Vik wrote [bold]Tides[/bold] in 1990.",
}


@pytest.fixture(scope="module")
def town(server):
    """The made-up paper of the demo, and some more sentences. Nothing is trained."""
    clear(server)
    rows = [{"id": id_, "text": text, "desk": "wire"} for id_, text in MORE.items()]
    server.ingest_text(ROOT / "examples" / "gazette.jsonl", rows)
    return server


def answers(platform, *question, **options):
    return {row.answer for row in platform.ask(*question, **options).rows}
