"""The failures that a user can act on. Each is one line: the cause, then the remedy."""


class HygieneError(Exception):
    """Base of every expected failure. Its text must never quote unmasked memory."""

    exit_code = 2

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause.rstrip('.')}. {remedy}".rstrip())
        self.cause = cause
        self.remedy = remedy


class UsageError(HygieneError):
    """A wrong call, setting or plan file."""


class UnreadableError(HygieneError):
    """Something could not be read, so it was not audited."""


class RefusedError(HygieneError):
    """A conflict, a lock or a failed check. Nothing was changed."""

    exit_code = 3
