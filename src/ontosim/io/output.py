"""Writing files whole or not at all, with users' text kept as text."""

import csv
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ontosim.errors import FileError, import_extra
from ontosim.io.source import PathLike

SETTINGS_PREFIX = "# ontosim "

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|\.\d+)([eE][+-]?\d+)?")


def printable(text: str) -> str:
    """Text with its control characters written out, so that a terminal does not obey them."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def protect(text: str) -> str:
    """A cell that a spreadsheet shows as text, not as a formula."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unprotect(cell: str) -> str:
    """Undo the apostrophe that ``protect`` adds."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def check_writable(path: PathLike) -> Path:
    """Refuse an output path that cannot work, before the work is done."""
    target = Path(os.path.expanduser(path))
    if not os.path.isdir(target.parent):
        raise FileError(f"Cannot write {path}: the folder {target.parent} does not exist.")
    if os.path.isdir(target) and target.suffix.lower() != ".zarr":
        raise FileError(f"Cannot write {path}: it is a folder. Name a file.")
    return target


def check_picture(path: PathLike | None) -> None:
    """Refuse a picture that could not be drawn, before the work is done."""
    if path is not None:
        if check_writable(path).suffix.lower() not in (".png", ".svg", ".pdf"):
            raise FileError(f"Cannot draw to {path}. End its name in .png, .svg or .pdf.")
        import_extra("matplotlib", "plot")


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Report a refusal by the system as an error that names the output."""
    try:
        yield
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a path to write to. It replaces ``path`` only if the block ends without error."""
    target = check_writable(path)
    if os.path.exists(target) and not target.is_file():
        yield target  # A device or a pipe, such as /dev/stdout, cannot be replaced.
        return
    target = target.resolve()
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with writing(path):
            draft.touch()
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            draft.replace(target)
    finally:
        if os.path.exists(draft):
            draft.unlink()


@contextmanager
def atomic_text(path: PathLike) -> Iterator[IO[str]]:
    """Like ``atomic``, for UTF-8 text that is compressed if the name ends in .gz, .bz2 or .xz."""
    from xopen import xopen

    packing: Any = Path(path).suffix.lower()[1:]
    with atomic(path) as draft:
        if packing in ("gz", "bz2", "xz"):
            file = xopen(draft, "wt", newline="", threads=0, format=packing)
        else:
            file = draft.open("w", encoding="utf-8", newline="")
        with file:
            yield file


def write_rows(
    file: IO[str],
    rows: Iterable[Sequence[object]],
    *,
    separator: str = "\t",
    settings: Mapping[str, object] | None = None,
) -> None:
    """Write TSV or CSV, below one comment line of settings if there are any."""
    if settings is not None:
        # A spreadsheet splits this line at its commas too, so no formula may follow one.
        line = re.sub(
            r'(?<=[,;])(?:\\")?[=+\-@]|=',
            lambda match: f"{match[0][:-1]}\\u{ord(match[0][-1]):04x}",
            json.dumps(settings),
        )
        file.write(f"{SETTINGS_PREFIX}{line}\n")
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    for row in rows:
        writer.writerow([protect(cell) if isinstance(cell, str) else cell for cell in row])
