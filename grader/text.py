"""How a mark, a time and a name are written, wherever they appear."""

import re
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

# Controls, line separators, changes of direction, and halves of a character.
UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@cache  # a class has few different marks
def rounded(mark: float) -> float:
    """To two decimals, with a half going up, as people expect. Nothing else rounds a mark."""
    return float(Decimal(f"{mark:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP)) + 0.0


@cache
def number(mark: float) -> str:
    return f"{rounded(mark):.2f}".rstrip("0").rstrip(".")


def plural(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'s' * (count != 1)}"


def spelled(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M %Z}"


def one_line(text: str) -> str:
    """With each control character spelled out, so that it can steer no terminal and no table."""
    return UNSEEN.sub(lambda match: ascii(match[0])[1:-1], text)
