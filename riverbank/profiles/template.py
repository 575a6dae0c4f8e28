"""Creates a new profile file from the commented template."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from string import Template

from riverbank.errors import ProfileError, nearest
from riverbank.profiles.loader import shipped_profiles
from riverbank.resources import PROFILES
from riverbank.sources.find import PROFILE_FILE


def shipped(name: str) -> str:
    if name not in shipped_profiles():
        raise ProfileError(f"`{name}` is not a shipped profile. {nearest(name, shipped_profiles())}")
    return name


def write_new_profile(folder: Path, extends: str = "general", drafted: Mapping[str, str] | None = None) -> Path:
    """`drafted` maps keys of the profile to YAML, which takes the place of the template's example for that key."""
    name = "".join(filter(str.isprintable, folder.resolve().name)).strip() or "project"
    template = Template((PROFILES / "new.yaml.template").read_text(encoding="utf-8"))
    text = template.substitute(name=json.dumps(name, ensure_ascii=False), extends=shipped(extends))
    parts = re.split(r"(?m)^#\n# (predicates|absence_rules):\n((?:#  .*\n)+)", text)
    for at in range(1, len(parts), 3):
        key, example = parts[at : at + 2]
        parts[at : at + 2] = "", (drafted or {}).get(key) or f"#\n# {key}:\n{example}"
    path = folder / PROFILE_FILE
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write("".join(parts))
    except OSError as error:
        cause = "it is already there, and was left as it is" if path.exists() else error.strerror
        raise ProfileError(f"Can't write {path}: {cause}.") from None
    return path
