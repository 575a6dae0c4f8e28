"""Creates a new profile file from the commented template."""

import json
from pathlib import Path
from string import Template

from riverbank.errors import ProfileError, nearest
from riverbank.profiles.loader import shipped_profiles
from riverbank.resources import PROFILES
from riverbank.sources.find import PROFILE_FILE


def write_new_profile(folder: Path, extends: str = "general") -> Path:
    if extends not in shipped_profiles():
        raise ProfileError(f"`{extends}` is not a shipped profile. {nearest(extends, shipped_profiles())}")
    name = "".join(filter(str.isprintable, folder.resolve().name)).strip() or "project"
    template = Template((PROFILES / "new.yaml.template").read_text(encoding="utf-8"))
    path = folder / PROFILE_FILE
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(template.substitute(name=json.dumps(name, ensure_ascii=False), extends=extends))
    except OSError as error:
        cause = "it is already there, and was left as it is" if path.exists() else error.strerror
        raise ProfileError(f"Can't write {path}: {cause}.") from None
    return path
