"""Finds a source's URL, owner and date, from the page, its profile, CODEOWNERS and git; and what its profile rules."""

from typing import Any, NamedTuple
from urllib.parse import quote

from riverbank.model.applicability import edition_key
from riverbank.model.metadata import Metadata, Standing
from riverbank.model.profile.schema import Profile, in_scope
from riverbank.model.strength import DEFAULT_AUTHORITY
from riverbank.model.surroundings import Surroundings
from riverbank.sources.git import Commit


class Details(NamedTuple):
    """`date` is a year, a month or a day."""

    url: str | None
    owner: str | None
    has_code_owner: bool
    date: str | None
    date_is_stated: bool
    authority: float
    stale_days: int | None


def source_details(
    page: Metadata, relative: str, profile: Profile, commit: Commit | None, code_owners: str | None
) -> Details:
    ruled = _ruled(relative, profile)
    ruled_url = ruled.get("url", "").replace("{path}", quote(relative.partition("/")[2] or relative))
    stated_owner = page.owner or ruled.get("owner")
    return Details(
        url=page.url or ruled_url or (commit.url if commit else None),
        owner=stated_owner or code_owners or (commit.author if commit else None),
        has_code_owner=bool(code_owners and not stated_owner),
        date=page.date or (commit.date if commit else None),
        date_is_stated=page.date is not None,
        authority=ruled.get("authority", DEFAULT_AUTHORITY),
        stale_days=ruled.get("stale_after", profile.editorial_policy.stale_after),
    )


def with_profile(around: Surroundings, relative: str, profile: Profile) -> Surroundings:
    """A page that the profile calls current is no memo, and one that it gives another language is no translation."""
    ruled, conventional = _ruled(relative, profile), around.conventional
    standing, language = ruled.get("standing"), ruled.get("language")
    metadata = Metadata(
        standing=standing and Standing(standing),
        reason=standing and "the profile",
        edition=ruled.get("edition"),
        is_latest=ruled.get("latest", _is_latest(ruled["edition"], profile) if "edition" in ruled else None),
        language=language,
        is_translation=False if language not in (None, conventional.language) else None,
        is_of_its_time=False if standing == Standing.CURRENT else None,
    )
    dated = conventional._replace(date=str(ruled["date"])) if "date" in ruled else conventional
    return around._replace(ruled=metadata, conventional=dated, date_order=profile.date_order)


def _ruled(relative: str, profile: Profile) -> dict[str, Any]:
    ruled: dict[str, Any] = {}
    for rule in profile.sources:
        if in_scope(relative, rule.match):
            ruled |= rule.model_dump(exclude_none=True)
    return ruled


def _is_latest(edition: str, profile: Profile) -> bool:
    """Of the editions that the profile names, it is the one marked `latest`, or else the highest."""
    rules = [rule for rule in profile.sources if rule.edition and rule.latest is not False]
    best = max(((bool(rule.latest), edition_key(rule.edition or "")) for rule in rules), default=None)
    return not edition or best is None or edition_key(edition) == best[1]
