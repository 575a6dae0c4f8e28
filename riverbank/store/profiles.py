"""Reads and writes the profiles that a store's sources were compiled with."""

from riverbank.model.profile.pool import Pool
from riverbank.model.profile.schema import Origin, Profile
from riverbank.store.session import Session
from riverbank.store.terms import TermWriter

# A digest always identifies the same profile, in any store, so this cache never goes stale.
_PARSED: dict[str, Profile] = {}


def read_pool(session: Session) -> Pool:
    rows = session.store.profile_digests()
    in_use = {digest: used for digest, used, _ in rows}
    if unparsed := [digest for digest in in_use if digest not in _PARSED]:
        for row in session.store.profiles(digests=unparsed):
            _PARSED[row.digest] = Profile.model_validate(row.body)
    retired = [_PARSED[digest] for digest, used in sorted(in_use.items()) if not used]
    lifted = {(digest, boundary) for digest, _, boundaries in rows for boundary in boundaries}
    return Pool((_PARSED[digest] for digest, used in in_use.items() if used), retired, lifted)


def read_profiles(session: Session) -> dict[str, Profile]:
    """Returns the profiles in use, by digest."""
    return {profile.digest: profile for profile in read_pool(session).profiles}


def write_profile(session: Session, profile: Profile, terms: TermWriter) -> None:
    body = profile.model_dump_json(exclude_defaults=True)
    session.store.add_profile(digest=profile.digest, name=terms.text(profile.name), body=body)


def read_profiles_with_origins(session: Session) -> dict[str, Profile]:
    """Returns the profiles in use, by digest, each with the file that it was last read from."""
    origins = {digest: Origin.model_validate(origin or {}) for digest, origin in session.upkeep.profile_origins()}
    return {key: one.model_copy(update={"origin": origins[key]}) for key, one in read_profiles(session).items()}
