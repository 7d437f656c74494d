"""Writing one file whole or not at all."""

import secrets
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
