"""The pieces that a recording is cut into, and the user's changes to them."""

from dataclasses import dataclass, replace
from typing import Self

_SHORTEST_S = 0.02


@dataclass(frozen=True)
class Piece:
    start_s: float
    rime_s: float
    """Where voicing starts, unless the user has moved it."""
    end_s: float
    dip_s: float | None = None
    """Its quietest moment between two louder ones, at which it would be split."""
    name: str | None = None
    """The user's, in place of the list's."""
    is_skipped: bool = False


@dataclass(frozen=True)
class CutRecording:
    name: str
    duration_s: float = 0.0
    pieces: tuple[Piece, ...] = ()
    channel: int = 1
    """The loudest."""

    def with_piece(self, place: int, piece: Piece) -> Self:
        return self._with(place, 1, piece)

    def with_edge(self, place: int, edge: int, at_s: float) -> Self:
        """The start (0), the rime's start (1) or the end (2), as far as the neighbours allow."""
        piece = self.pieces[place]
        start_s = piece.start_s
        end_s = piece.end_s
        if edge == 0:
            earliest_s = self.pieces[place - 1].end_s if place else 0.0
            start_s = min(max(at_s, earliest_s), end_s - _SHORTEST_S)
        if edge == 2:
            later = self.pieces[place + 1 :]
            end_s = max(
                min(at_s, later[0].start_s if later else self.duration_s), start_s + _SHORTEST_S
            )
        rime_s = min(max(at_s if edge == 1 else piece.rime_s, start_s), end_s - _SHORTEST_S / 2)
        return self.with_piece(place, replace(piece, start_s=start_s, rime_s=rime_s, end_s=end_s))

    def split(self, place: int) -> Self:
        piece = self.pieces[place]
        if piece.end_s - piece.start_s < 2 * _SHORTEST_S:
            return self
        at_s = (piece.start_s + piece.end_s) / 2
        if piece.dip_s and piece.start_s + _SHORTEST_S < piece.dip_s < piece.end_s - _SHORTEST_S:
            at_s = piece.dip_s
        rime_s = piece.rime_s if piece.rime_s < at_s else piece.start_s
        first = replace(piece, rime_s=rime_s, end_s=at_s, dip_s=None)
        return self._with(place, 1, first, Piece(at_s, max(at_s, piece.rime_s), piece.end_s))

    def joined(self, place: int) -> Self:
        """With the next."""
        if place + 1 == len(self.pieces):
            return self
        first, second = self.pieces[place : place + 2]
        dip_s = (first.end_s + second.start_s) / 2
        return self._with(place, 2, replace(first, end_s=second.end_s, dip_s=dip_s))

    def _with(self, place: int, count: int, *pieces: Piece) -> Self:
        return replace(self, pieces=(*self.pieces[:place], *pieces, *self.pieces[place + count :]))
