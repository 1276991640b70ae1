class EngineError(RuntimeError):
    """The engine refused something, and this is its reason. It can still be used."""


class EngineTerminatedError(EngineError):
    """The engine could not be started, has exited, or was closed."""


class EngineTimeoutError(EngineError, TimeoutError):
    """The engine did not answer in time, and has been killed."""
