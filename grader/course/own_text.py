"""Reading an instructor's own text, however it was saved."""

import gzip
import unicodedata
import zlib
from pathlib import Path

from grader.errors import UsageError

SIZE_LIMIT = 20_000_000  # bytes: past this, a lab no longer fits its 50 minutes
MIN_CHARACTERS = 10_000


def text_of(path: Path) -> str:
    import charset_normalizer

    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UsageError(f"{path}, named in course.toml, cannot be read ({error}).") from None
    if len(data) > SIZE_LIMIT:
        raise UsageError(f"{path} is over the limit of {SIZE_LIMIT // 10**6} MB. Use a part of it.")
    found = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if found is None or data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise UsageError(f"{path} is not plain text. Save it again as text or CSV, in UTF-8.")
    return str(found).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def tidy(text: str) -> str:
    """One spelling for what looks the same, and the apostrophe that a keyboard types."""
    lines = unicodedata.normalize("NFKC", text).replace("’", "'").split("\n")
    return "\n".join(line.rstrip() for line in lines).strip()


def corpus(path: Path) -> str:
    text = tidy(text_of(path))
    if len(text) < MIN_CHARACTERS:
        raise UsageError(
            f"{path} has {len(text):,} characters, and the labs need {MIN_CHARACTERS:,}."
        )
    return f"{text}\n"
