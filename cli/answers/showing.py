"""Answers and sentences, as the terminal shows them."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.text import Text

from kgplatform.answers.records import STATED, Answer, Explanation, Hit
from kgplatform.cli.output import console, plain, print_table, say

HEDGED = "Only planned, hedged, partial or denied"
_COLOURS = {"stated": "green", "entailed": "cyan", "predicted": "magenta"}


def show_answers(rows: Sequence[Answer], title: str | None = None, triples: bool = True) -> None:
    """As triples, or as the answers alone."""
    if title and rows:
        say(f"\n{title}", "bold")
    out = console()
    for row in rows:
        how = row.kind + f' from "{plain(row.stated)}"' * (row.kind != STATED and bool(row.stated))
        how += f" ({row.score:.2f})" * (row.kind != STATED or row.score < 1) + ", ended" * row.ended
        said = Text.assemble((plain(row.subject), "bold"), f" {plain(row.relation)} ", (plain(row.object), "bold"))
        said = said if triples else Text(plain(row.answer), "bold")
        out.print(said, Text(f" {how}", _COLOURS[row.kind]), Text(f" {_date(row)}"), soft_wrap=True)
        for hop in (*row.via, row):
            show_evidence(hop)


def show_evidence(row: Answer, dated: bool = False) -> None:
    """The answer is underlined: by style on a terminal, and with a line of carets elsewhere."""
    out, (start, end) = console(), row.span or (0, 0)
    before, answer, after = map(plain, (row.evidence[:start], row.evidence[start:end], row.evidence[end:]))
    place = f" [{_place(row)}]" + f" {_date(row)} ({row.score:.2f})" * dated
    out.print(Text.assemble((f"  {before}", "dim"), (answer, "underline"), (after + place, "dim")), soft_wrap=True)
    if answer and not out.is_terminal and not any(gap in before + answer for gap in "\n\t"):
        say(" " * (2 + cell_len(before)) + "^" * cell_len(answer))
    if row.knowledge:
        say(f"  knowing: {'; '.join(row.knowledge)}", "blue")


def show_hits(hits: Iterable[Hit], title: str | None = None) -> None:
    for i, hit in enumerate(hits):
        if title and not i:
            say(f"\n{title}", "bold")
        place = Text(f"[{_place(hit)}] {_date(hit)}".rstrip(), "dim")
        console().print(Text("  " * bool(title) + plain(hit.text)), place, soft_wrap=True)


def show_explanation(found: Explanation) -> None:
    say("\nHow the question was read", "bold")
    say(f"  frame: {found.statement}\n  names: {'; '.join(found.names) or 'none'}")
    if found.question:
        say(f"  the reader was asked: {found.question}")
    say("\nPassages that were read" if found.passages else "\nNo passage was read.", "bold")
    for passage in found.passages:
        say(f"  {passage}")
    if found.candidates:
        rows = ((one.answer, one.score, one.marker, one.statement) for one in found.candidates)
        print_table(["candidate", "score", "marker", "judged as"], rows, "Candidates")


def _date(row: Answer | Hit) -> str:
    return plain(row.date)[: {"year": 4, "month": 7}.get(row.date_precision or "")]


def _place(row: Answer | Hit) -> str:
    return plain(row.document) + f", page {row.page}" * bool(row.page)
