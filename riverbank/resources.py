"""Where the shipped profiles and SQL are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

PROFILES = _ROOT / "profiles"
SQL = _ROOT / "sql"
