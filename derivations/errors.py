"""The one exception that bad input raises."""

_EXCERPT_RADIUS = 40


class InputError(ValueError):
    """A formula, an assumption or an option that cannot be used.

    With `source` and `position` (a 0-based offset into it), the message shows a caret under the cause.
    """

    def __init__(self, message: str, source: str | None = None, position: int | None = None) -> None:
        super().__init__(message, source, position)
        self.message = message
        self.source = source
        self.position = position

    def __str__(self) -> str:
        if self.source is None or self.position is None:
            return self.message
        start, end = max(0, self.position - _EXCERPT_RADIUS), self.position + _EXCERPT_RADIUS
        lead = "..." if start else ""
        excerpt = "".join(char if char.isprintable() else " " for char in self.source[start:end])
        tail = "..." if end < len(self.source) else ""
        return f"{self.message}\n  {lead}{excerpt}{tail}\n  {' ' * (len(lead) + self.position - start)}^"
