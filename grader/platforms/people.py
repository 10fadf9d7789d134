"""Comparing IDs and names that different systems have spelled."""

import re
import unicodedata
from collections.abc import Iterable


def words(text: str) -> tuple[str, ...]:
    """Without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    return tuple(re.findall(r"[^\W_]+", plain))


def id_key(id: str) -> str:
    """A spreadsheet drops a number's leading zeros, and may add .0 to it."""
    id = unicodedata.normalize("NFC", id).casefold()
    digits = id.removesuffix(".0")
    return digits.lstrip("0") if digits.isdigit() else id


def name_key(name: str) -> tuple[str, ...]:
    return tuple(sorted(words(name)))


def squashed(name: str) -> str:
    """What is left of a name in any platform's file names."""
    return "".join(words(name))


def agree(one: str, other: str) -> bool:
    """Whether one name is made of the other's words: in any order, and with or without spaces."""

    def spellings(name: str) -> Iterable[tuple[str, ...]]:
        yield words(name)
        if without_accented := words(name.encode("ascii", "ignore").decode()):
            yield without_accented

    return any(
        is_made_of("".join(a), b) or is_made_of("".join(b), a)
        for a in spellings(one)
        for b in spellings(other)
    )


def is_made_of(text: str, pieces: tuple[str, ...]) -> bool:
    reached = {0}
    for at in range(len(text)):
        if at in reached:
            reached |= {at + len(piece) for piece in pieces if text.startswith(piece, at)}
    return len(text) in reached
