"""Reading and checking programs."""

import os
from collections.abc import Callable, Mapping

from ._native import Program
from ._types import literal

Source = str | os.PathLike[str]
Reader = Callable[[str], str | bytes | None]


def load(
    path: Source,
    *,
    modules: Mapping[str, str] | None = None,
    settings: Mapping[str, object] | None = None,
    renamed: Mapping[str, str] | None = None,
    folder: Source | None = None,
    reader: Reader | None = None,
) -> Program:
    """Reads and checks a file, and raises `ProgramError` with every mistake in it and its imports.

    `modules` are served to files that say `import name`. A setting's value is a number, a `bool`, a `timedelta`, an
    enum's member, or a string that writes it as a `.bt` file would. `renamed` maps old files to new ones, for saves.
    Files come only from within `folder`, or only from `reader`, which gives `None` if there is no such file.
    """
    return make(os.fspath(path), "", modules, settings, renamed, folder, reader)


def parse(
    text: str,
    *,
    modules: Mapping[str, str] | None = None,
    settings: Mapping[str, object] | None = None,
    renamed: Mapping[str, str] | None = None,
    folder: Source | None = None,
    reader: Reader | None = None,
) -> Program:
    """As `load`, for a text. It can import a file only through `folder` or `reader`."""
    return make(
        None, text, modules, settings, renamed, folder, reader or (None if folder else lambda _: None)
    )


def make(
    path: str | None,
    text: str,
    modules: Mapping[str, str] | None = None,
    settings: Mapping[str, object] | None = None,
    renamed: Mapping[str, str] | None = None,
    folder: Source | None = None,
    reader: Reader | None = None,
    is_soldier: bool = False,
) -> Program:
    def read(path: str) -> bytes | None:
        contents = reader(path) if reader else None
        return contents.encode() if isinstance(contents, str) else contents

    written = [(name, it if type(it) is str else literal(it)) for name, it in (settings or {}).items()]
    served, moved = list((modules or {}).items()), list((renamed or {}).items())
    return Program._load(path, text, served, written, moved, folder, read if reader else None, is_soldier)
