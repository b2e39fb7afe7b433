"""Looking up the branches of a wide union by key, so that not every pair has to be compared."""

from collections.abc import Collection, Hashable, Iterable, Sequence


class KeyIndex:
    """An index of branches by the keys that each allows. None stands for any key."""

    def __init__(self, allowed: Sequence[Collection[Hashable] | None]) -> None:
        self._count = len(allowed)
        self._open = [position for position, keys in enumerate(allowed) if keys is None]
        self._by_key: dict[Hashable, list[int]] = {}
        for position, keys in enumerate(allowed):
            for key in keys or ():
                self._by_key.setdefault(key, []).append(position)

    def candidates(self, keys: Iterable[Hashable]) -> Sequence[int]:
        """Return the positions of the branches that allow the rarest of `keys`.

        These include every branch that allows all of `keys`.
        """
        rarest = min((self._by_key.get(key, []) for key in keys), key=len, default=None)
        return range(self._count) if rarest is None else [*rarest, *self._open]
