"""Finding the files in folders and zips. Nothing is unpacked to disk, so no path can escape."""

import copy
import hashlib
import io
import os
import stat
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache, partial
from pathlib import Path

from grader.errors import UsageError
from grader.text import one_line

MB = 1_000_000
FILE_LIMIT = 150 * MB
NESTING_LIMIT = 3  # zips within zips
ZIP_LIMITS = (200_000, 50_000 * MB)  # entries, and unpacked bytes: of a zip on disk
INNER_ZIP_LIMITS = (5_000, 1_000 * MB)  # of a zip in a zip, with all the zips in it
JUNK = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "site-packages", "sample_data"}


class Unreadable(Exception):
    """One file cannot be read. The message completes a sentence that starts with its name."""


@dataclass(frozen=True)
class Upload:
    parts: tuple[str, ...]  # the path given to the command, then each folder, zip and file in it
    modified: datetime  # as the file system or the zip has it: only good for ordering
    open: Callable[[], bytes]
    # Of the file as its zip holds it, which is quicker to get than the file; or else empty.
    packed_digest: Callable[[], str] = str

    @cached_property
    def name(self) -> str:
        return one_line(Path(self.parts[-1]).name)

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def read(self) -> bytes:
        try:
            return self.open()
        except Unreadable:
            raise
        except Exception as error:  # a zip can fail in each of its compression libraries' ways
            raise Unreadable(f"could not be opened ({error})") from None


def refusal(problem: str) -> Callable[[], bytes]:
    def refuse() -> bytes:
        raise Unreadable(problem)

    return refuse


def limited(size: int, read: Callable[[], bytes]) -> Callable[[], bytes]:
    too_big = f"has {size / MB:,.0f} MB, over the limit of {FILE_LIMIT // MB} MB for a file"
    return read if size <= FILE_LIMIT else refusal(too_big)


def is_junk(name: str) -> bool:
    return name.lower() in JUNK or (name.startswith((".", "~$")) and name not in (".", ".."))


def find_uploads(path: Path) -> list[Upload]:
    """Every file at or under a path. One that cannot be read is listed too, and says why."""
    if not path.exists():
        raise UsageError(f"{path} does not exist.")
    if not path.is_dir():
        return list(from_file(path.resolve(), (str(path),)))
    found: list[Upload] = []

    def locked(error: OSError) -> None:
        parts = (str(path), *Path(error.filename).relative_to(path).parts)
        found.append(
            Upload(parts, datetime.min, refusal(f"could not be opened ({error.strerror})"))
        )

    for folder, folders, files in os.walk(path, onerror=locked):
        links = [name for name in folders if Path(folder, name).is_symlink()]
        folders[:] = sorted(name for name in folders if not is_junk(name))
        for file in (Path(folder, name) for name in sorted(files + links) if not is_junk(name)):
            found += from_file(file, (str(path), *file.relative_to(path).parts))
    return found


def from_file(path: Path, parts: tuple[str, ...]) -> Iterator[Upload]:
    status = path.lstat()
    modified = datetime.fromtimestamp(status.st_mtime)
    if not stat.S_ISREG(status.st_mode):
        # A link could point at a solution, or at a classmate's work.
        yield Upload(parts, modified, refusal("is a link or a device, not a file"))
    elif path.suffix.lower() == ".zip" or (not path.suffix and zipfile.is_zipfile(path)):
        yield from from_zip(
            Upload(parts, modified, path.read_bytes), partial(zipfile.ZipFile, path)
        )
    else:
        yield Upload(parts, modified, limited(status.st_size, path.read_bytes))


@lru_cache(maxsize=8)
def opened(opener: Callable[[], zipfile.ZipFile]) -> zipfile.ZipFile:
    return opener()


def from_zip(
    whole: Upload,
    opener: Callable[[], zipfile.ZipFile],
    depth: int = 0,
    room: list[int] | None = None,
) -> list[Upload]:
    """`room` is how many entries and bytes are left, shared by a student's zip and those in it."""
    limits = INNER_ZIP_LIMITS if depth else ZIP_LIMITS
    room = room or list(limits)
    try:
        if depth > NESTING_LIMIT:
            raise Unreadable(f"is a zip inside more than {NESTING_LIMIT} others")
        entries = [entry for entry in opened(opener).infolist() if not entry.is_dir()]
        room[:] = room[0] - len(entries), room[1] - sum(entry.file_size for entry in entries)
        if min(room) < 0:
            over = f"{limits[0]:,} files" if room[0] < 0 else f"{limits[1] // MB:,} MB unpacked"
            raise Unreadable(f"is a zip over the limit of {over}")
    except Exception as error:
        problem = str(error) if isinstance(error, Unreadable) else f"is a damaged zip ({error})"
        return [Upload(whole.parts, whole.modified, refusal(problem))]

    found = []
    for entry in entries:
        inside = [part for part in entry_name(entry).split("/") if part not in ("", ".", "..")]
        if not inside or any(map(is_junk, inside)):
            continue
        read = limited(entry.file_size, partial(read_entry, opener, entry))
        packed = partial(packed_digest, opener, entry)
        upload = Upload((*whole.parts, *inside), entry_time(entry), read, packed)
        if upload.name.lower().endswith(".zip"):
            found += from_zip(
                upload, partial(open_inner, upload), depth + 1, room if depth else None
            )
        else:
            found.append(upload)
    return found or [Upload(whole.parts, whole.modified, refusal("is a zip with no files in it"))]


def read_entry(opener: Callable[[], zipfile.ZipFile], entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & 1:
        raise Unreadable("is in a zip with a password")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods with no bound on memory.
        raise Unreadable("is compressed by an unusual method: zip it again with the default one")
    with opened(opener).open(entry) as file:
        return file.read(entry.file_size + 1)


def packed_digest(opener: Callable[[], zipfile.ZipFile], entry: zipfile.ZipInfo) -> str:
    """Of all that reading it depends on. The zip's own checksum is easily made to collide."""
    is_packed = entry.compress_type == zipfile.ZIP_DEFLATED and not entry.flag_bits & 1
    if not (is_packed and entry.compress_size < entry.file_size <= FILE_LIMIT):
        return ""
    raw = copy.copy(entry)  # as a stored file with no checksum, zipfile hands it over as it is
    raw.compress_type, raw.file_size = zipfile.ZIP_STORED, entry.compress_size
    del raw.CRC
    try:
        with opened(opener).open(raw) as file:
            return f"{hashlib.sha256(file.read()).hexdigest()} {entry.file_size} {entry.CRC}"
    except Exception:  # reading it will say what is wrong
        return ""


def open_inner(upload: Upload) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(upload.read()))


def entry_name(entry: zipfile.ZipInfo) -> str:
    """Many tools write UTF-8 names without saying so, which zipfile then reads as code page 437."""
    name = entry.filename.replace("\\", "/")
    try:
        return name if entry.flag_bits & 0x800 else name.encode("cp437").decode()
    except UnicodeError:
        return name


def entry_time(entry: zipfile.ZipInfo) -> datetime:
    try:
        return datetime(*entry.date_time)
    except ValueError:
        return datetime.min
