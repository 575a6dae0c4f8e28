"""The ways in which a request can end without a reply. None of them ends a compile with an error."""


class RequestError(Exception):
    """One request failed. The others go on."""


class MalformedError(RequestError):
    """The reply is not what was asked for."""


class TooLongError(RequestError):
    """The text is too long for the model. A smaller piece of it might succeed."""


class CutReplyError(TooLongError):
    """The limit on output cut the reply."""


class LoopError(CutReplyError):
    """The model repeated itself until the limit on output cut its reply."""

    ADVICE = "use a larger model, or a higher `temperature` under `llm`"

    def __init__(self, reply: str) -> None:
        super().__init__(f"the model repeated itself until its reply was cut; {self.ADVICE}")
        self.reply = reply


class StoppedError(Exception):
    """This compile sends no more requests."""
