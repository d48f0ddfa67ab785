"""The folder of models. Whenever the program is killed, each model in it is whole or absent.

Use ``fetch`` for files that are kept as the hub has them. For a model that is made from the hub's files, use
``downloaded`` inside ``make_once``, so that only the result stays on disk. Every failure is a ``CompanionError``.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from companion.config.settings import models_folder
from companion.models.hub import cannot_save, download, holds, in_hub_cache


def find(repository: str, files: Sequence[str]) -> Path | None:
    """The folder that ``fetch`` would give, if the files are already on this computer. Never uses the network."""
    folder = models_folder() / _name(repository, files)
    return folder if holds(folder, files) else in_hub_cache(repository, files)


def fetch(repository: str, files: Sequence[str], tell: Callable[[str], None]) -> Path:
    """A folder that holds these files of a repository, at their paths in it. Downloads them the first time."""

    def fill(draft: Path) -> None:
        tell(f"Fetching the model {repository}. This happens once.")
        with downloaded(repository, files) as source:
            for path in {path for file in files for path in source.glob(file)}:
                copy = draft / path.relative_to(source)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)  # not its mode: the hub's files may be read-only

    return find(repository, files) or make_once(_name(repository, files), fill, files)


def make_once(name: str, fill: Callable[[Path], None], files: Sequence[str] = ()) -> Path:
    """The model's folder of this name. If it is absent or lacks any of ``files``, ``fill`` writes a new one."""
    folder, draft = models_folder() / name, models_folder() / f"{name}.partial"

    def is_made() -> bool:
        return folder.is_dir() and holds(folder, files)

    if is_made():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(models_folder() / f"{name}.lock"):
            if not is_made():
                for leftover in (draft, folder):
                    shutil.rmtree(leftover, ignore_errors=True)
                draft.mkdir()
                try:
                    fill(draft)
                except BaseException:
                    shutil.rmtree(draft, ignore_errors=True)
                    raise
                for file in filter(Path.is_file, draft.rglob("*")):
                    with file.open("r+b") as written:
                        os.fsync(written.fileno())
                draft.rename(folder)
    except OSError as error:
        raise cannot_save(folder.parent, error) from None
    return folder


@contextmanager
def downloaded(repository: str, files: Sequence[str]) -> Iterator[Path]:
    """A folder of these files, for reading until the block ends.

    Files that the hub's cache already holds are used where they are. A download is deleted once the block has
    succeeded; until then it stays, so that another try need not repeat it.
    """
    if cached := in_hub_cache(repository, files):
        yield cached
        return
    folder = models_folder() / f"{_name(repository, files)}.download"
    download(repository, files, folder)
    yield folder
    for path in filter(Path.is_file, folder.rglob("*")):
        path.chmod(0o600)  # Windows deletes no read-only file
    shutil.rmtree(folder)


def _name(repository: str, files: Sequence[str]) -> str:
    """One repository may hold many models, so the name depends on the files too."""
    return f"{repository.rpartition('/')[2]}-{hashlib.sha256(repr((repository, *files)).encode()).hexdigest()[:8]}"
