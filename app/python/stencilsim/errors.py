"""What can go wrong, with the command line's messages."""


class CaseError(ValueError):
    """The case, an override or the output folder was refused. Nothing has run."""


class BlowUp(ArithmeticError):
    """The solution stopped being finite, or grows without a cause."""


class DeviceError(RuntimeError):
    """The device is missing, has too little memory, or has failed."""


class OutputError(OSError):
    """A file of results could not be written or read."""


class CaseWarning(UserWarning):
    """One of a summary's warnings: a result may be less accurate than it looks."""
