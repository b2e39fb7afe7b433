"""Which tools a request lets the model call."""

from typing import NamedTuple

from toolschema.errors import UsageError

CHOICES = ("auto", "required", "none")


class ToolChoice(NamedTuple):
    mode: str | None  # one of CHOICES; None leaves it to the vendor
    name: str | None  # the one tool to call, as it is sent
    parallel: bool

    def require_parallel(self, vendor: str) -> None:
        """Refuse a request for one call at a time, which this vendor cannot express."""
        if not self.parallel:
            raise UsageError(f"{vendor} has no way to turn parallel calls off")
