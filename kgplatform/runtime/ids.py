"""Content ids. They are stored, so changing any function here changes the store format."""

from hashlib import blake2b


def _digest(parts: tuple[object, ...], size: int) -> bytes:
    return blake2b("\x1f".join(map(str, parts)).encode(errors="surrogatepass"), digest_size=size).digest()


def content_id(*parts: object) -> int:
    """A signed 64-bit id, the widest integer that Neo4j holds."""
    return int.from_bytes(_digest(parts, 8), "big", signed=True)


def content_digest(*parts: object) -> str:
    """A 128-bit fingerprint in hexadecimal."""
    return _digest(parts, 16).hex()


def sentence_id(document: str, position: int) -> int:
    return content_id("sentence", document, position)


def relation_id(text: str, subject_type: str, object_type: str) -> int:
    return content_id("relation", text, subject_type, object_type)


def fact_id(subject: int, relation: int, object_: int) -> int:
    return content_id("fact", subject, relation, object_)


def wording_id(sentence: str) -> int:
    """Equal for copies of a sentence, whichever documents hold them, so that boilerplate counts once."""
    return content_id("wording", *sentence.casefold().split())
