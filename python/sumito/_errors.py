class EngineError(RuntimeError):
    """The engine refused something, and this is its reason. It can still be used."""


class EngineTerminatedError(EngineError):
    """The engine could not be started, has exited, or was closed."""


class EngineTimeoutError(EngineError, TimeoutError):
    """The engine did not answer in time, and has been killed."""


class IllegalMoveError(ValueError):
    """A move or an action is not legal, or is not a move at all. Nothing has changed."""


class ReadError(ValueError):
    """Something in a file cannot be read. `line` is where, if the file has lines."""

    def __init__(self, message: str, line: int | None = None, is_final: bool = True) -> None:
        super().__init__(message)
        self.line = line
        self.is_final = is_final
        """Whether the rest of the file cannot be read either."""


class ReadWarning(UserWarning):
    """Something in a file is doubtful, or was skipped."""


class WriteWarning(UserWarning):
    """Part of a game will not read back from its file as it was."""
