"""Words a failure to connect, without the password."""

import re

from riverbank.errors import StoreError

_PASSWORD = re.compile(r"(://[^:/@]*:).*(?=@)|(password=)[^&\s]*", re.IGNORECASE)


def without_password(url: str) -> str:
    return _PASSWORD.sub(lambda found: f"{found[1] or found[2]}***", url)


def unreachable(shown: str, error: Exception, to_check: str) -> StoreError:
    cause = str(error).removeprefix("connection failed: ").partition("\n")[0]
    return StoreError(f"Can't connect to {shown}: {cause}. Check {to_check}.")
