"""Where `conf/` and `schemas/` are: inside the package in a wheel, beside `lib/` in a clone."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_ROOT = PACKAGE if (PACKAGE / "conf").is_dir() else PACKAGE.parent.parent


def conf(*parts: str) -> Path:
    """A file or folder of clinical knowledge, presets or Spark profiles."""
    return _ROOT.joinpath("conf", *parts)


def schemas(*parts: str) -> Path:
    """A table contract or the study file's JSON Schema."""
    return _ROOT.joinpath("schemas", *parts)
