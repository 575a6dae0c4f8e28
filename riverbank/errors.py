"""Every error that riverbank raises on purpose. Each message is written to be shown as it is."""


class RiverbankError(Exception):
    """The root of riverbank's errors."""


class ProfileError(RiverbankError):
    """A profile can't be read, is invalid, or clashes with another in the store."""


class SourceError(RiverbankError):
    """A path names nothing to compile, or a file can't be read."""


class QueryError(RiverbankError):
    """A query is malformed, or asks for something that riverbank refuses."""


class StoreError(RiverbankError):
    """The database can't be reached, started or used."""


class NotFoundError(RiverbankError):
    """An argument names no fact or entity, or more than one."""


class TransitionError(RiverbankError):
    """A verdict that the state machine doesn't allow."""


class UsageError(RiverbankError, ValueError):
    """An argument has a value that makes no sense."""
