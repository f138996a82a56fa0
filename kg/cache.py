"""Folders of derived files, keyed by their inputs. Any of them can be deleted at any time."""

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

_MANIFEST = "sizes.json"


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:20]


def cached_folder(root: Path, key: str, build: Callable[[Path], None], keep: int) -> Path:
    """The folder for `key`, built first if it is missing or incomplete. The `keep` last used ones stay."""
    root.mkdir(parents=True, exist_ok=True)
    folder = root / key
    manifest = folder / _MANIFEST
    with FileLock(root / "lock"):
        if not manifest.exists() or manifest.read_bytes() != _sizes(folder):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            manifest.write_bytes(_sizes(folder))
        folder.touch()
        by_use = sorted(filter(Path.is_dir, root.iterdir()), key=lambda other: -other.stat().st_mtime_ns)
        for unused in by_use[keep:]:
            shutil.rmtree(unused, ignore_errors=True)
    return folder


def _sizes(folder: Path) -> bytes:
    files = sorted(file for file in folder.iterdir() if file.name != _MANIFEST)
    return json.dumps({file.name: file.stat().st_size for file in files}).encode()
