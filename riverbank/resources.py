"""Where the shipped profiles and SQL are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout holds them beside it.
_ROOT = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parent

PROFILES = _ROOT / "profiles"
SQL = _ROOT / "sql"
