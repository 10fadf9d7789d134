"""What a person is told when a file counts in place of a preferred one."""


def graded_instead_of(name: str, reason: str, *, late: bool) -> str:
    """A course says it from its own record too, and lists the same words only once."""
    return f"{'A late' if late else 'An earlier'} file was graded, since {name} {reason}."
