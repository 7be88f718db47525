"""How well text is read, through `ask` with no inference.

python benchmarks/reading.py cases CASES.jsonl     # made-up texts, each with a question and what it may answer
python benchmarks/reading.py questions FOLDER      # documents.jsonl.gz and questions.jsonl.gz
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

from measure import scratch_platform
from xopen import xopen


def records(path):
    with xopen(path) as lines:
        return [json.loads(line) for line in lines]


def cases(platform, path):
    counts, found = Counter(), records(path)
    for number, case in enumerate(found):
        for name, text in case.get("files", {"1.txt": case.get("text")}).items():
            (file := platform.home / "cases" / f"{number}-{name}").parent.mkdir(exist_ok=True)
            file.write_text(text)
    platform.ingest_text(platform.home / "cases")
    for case in found:
        if "query" in case:
            answers = [str(value) for row in platform.query(case["query"]) for value in row.values()]
        else:
            answers = [row[case["ask"].index("?")] for row in platform.ask(*case["ask"], limit=0).rows]
        text = "\n".join(answers).lower()
        verdict = (
            "false"
            if case.get("forbid", "\0").lower() in text
            else "right"
            if case.get("expect", "").lower() in text
            else "missed"
        )
        counts[verdict] += 1
        if verdict != "right":
            print(verdict, case["kind"], answers)
    print(dict(counts))


def matches(answer, entities):
    """The entity of which it holds a spelling, and at most four other words."""
    words = re.findall(r"\w+", answer.lower())
    for number, spellings in enumerate(entities):
        for spelling in (re.findall(r"\w+", spelling.lower()) for spelling in spellings):
            if f" {' '.join(spelling)} " in f" {' '.join(words)} " and len(words) <= len(spelling) + 4:
                return number
    return None


def questions(platform, folder):
    platform.ingest_text(folder / "documents.jsonl.gz")
    known, right, wrong = {}, 0, 0
    for row in records(folder / "questions.jsonl.gz"):
        triple = [row[part] for part in ("subject", "relation", "object")]
        name = next(part for part in triple[::2] if part != "?")
        answers = platform.ask(*triple, limit=0)
        known[name] = not any(note.startswith("No entity") for note in answers.notes)
        end = 2 - triple.index("?") if row["relation"].endswith(" by") else triple.index("?")  # rows are in the active
        given = [(answer[end], answer.document) for answer in answers.rows]
        right += len({matches(text, row["answers"]) for text, _ in given} - {None})
        wrong += sum(
            matches(text, row["answers"] + row["ignore"]) is None and document == row["document"]
            for text, document in given
        )
    print(f"{sum(known.values()) / len(known):.1%} of {len(known):,} subjects are known")
    print(f"{right} right answers, at a precision of {right / (right + wrong):.1%}")


if __name__ == "__main__":
    with scratch_platform() as platform:
        {"cases": cases, "questions": questions}[sys.argv[1]](platform, Path(sys.argv[2]))
