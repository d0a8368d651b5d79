"""Write a time in a recording as a player shows it."""


def clock(seconds: float) -> str:
    """Format a time in whole seconds: `1:05`, or `1:02:05` past an hour."""
    minutes, rest = divmod(int(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


def exact_clock(seconds: float) -> str:
    """Format a time with its fraction, `1:05.25`, so that asking for it gives the same frame."""
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return clock(whole) + f".{thousandths:03}".rstrip(".0")
