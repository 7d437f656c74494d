"""Writing a file or a folder whole or not at all."""

import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.errors import InputError


def write_whole(path: Path, content: bytes, force: bool = False) -> None:
    if path.exists() and not force:
        raise InputError(f"{path} exists; choose another name, or replace it with --force")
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
