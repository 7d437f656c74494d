"""Writing a file or a folder whole or not at all."""

import json
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.errors import InputError


def write_whole(path: Path, content: bytes, force: bool = False) -> None:
    if path.exists() and not force:
        raise InputError(
            f"{path} exists; choose another name, or replace it with --force (in Python, force=True)"
        )
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} can't be written: {error.strerror}") from None


@contextmanager
def whole_folder(out: Path, own: Collection[str]) -> Iterator[Path]:
    """A hidden folder to write in, which takes the place of `out` when it is complete.

    Of the files that were in `out`, those named in `own` or written anew go. The user's notes and figures stay.
    """
    target = out.resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
    draft.mkdir(parents=True)
    try:
        yield draft
    except BaseException:
        shutil.rmtree(draft)
        raise
    if not target.exists():
        draft.rename(target)
        return
    old = target.rename(f"{draft}.old")
    try:
        draft.rename(target)
    except BaseException:
        old.rename(target)
        raise
    for path in old.iterdir():
        if path.name not in own and not (target / path.name).exists():
            path.rename(target / path.name)
    shutil.rmtree(old)


def earlier_files(out: Path, contents: str, format: int, kind: str, force: bool) -> set[str]:
    """Those that the file `contents` lists in a folder that is to be replaced. `kind`: "report", say."""
    one = f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
    if Path.cwd().is_relative_to(out.resolve()):
        raise InputError(f"{out}: {one} needs a folder of its own, not the working directory or one above it")
    try:
        if not out.exists() or not any(out.iterdir()):
            return set()
        listed = json.loads((out / contents).read_text())
        newer, names = listed["format"] > format, set(listed["files"])
    except OSError, ValueError, KeyError, TypeError:
        raise InputError(f"{out} exists and is not {one}; choose another folder") from None
    if newer:
        raise InputError(f"{out} holds {one} of a newer workbench; choose another folder")
    if not force:
        raise InputError(f"{out} holds an earlier {kind}; choose another folder, or replace it with --force")
    return names
