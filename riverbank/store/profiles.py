"""The profiles that a store's sources were compiled with."""

from riverbank.model.pool import Pool
from riverbank.model.profile import Profile
from riverbank.store.session import Session
from riverbank.store.terms import TermWriter

# A digest names one profile for ever, in any store.
_PARSED: dict[str, Profile] = {}


def read_profiles(session: Session) -> dict[str, Profile]:
    digests = session.column("profile_digests")
    if unparsed := [digest for digest in digests if digest not in _PARSED]:
        for row in session.rows("profiles", digests=unparsed):
            _PARSED[row.digest] = Profile.model_validate(row.body)
    return {digest: _PARSED[digest] for digest in digests}


def read_pool(session: Session) -> Pool:
    return Pool(read_profiles(session).values())


def write_profile(session: Session, profile: Profile, terms: TermWriter) -> None:
    body = profile.model_dump_json(exclude_defaults=True)
    session.rows("add_profile", digest=profile.digest, name=terms.text(profile.name), body=body)
