"""Hold a markup reader's text and starts of documents until they are safe to yield."""

from collections.abc import Mapping

from .job import DocumentStart, Pieces

_MOST_UNSETTLED = 1 << 24  # characters that may wait for a document's cells


class PieceQueue:
    """The pieces, which are blocks of plain text and starts of documents, not yet yielded.

    A `DocumentStart` is never yielded before some text follows it, since the reader may add to its
    cells until then.
    """

    def __init__(self) -> None:
        self._pieces: list[DocumentStart | str] = []
        self._provisional: DocumentStart | None = None  # joins the queue only when text follows
        self._unsettled: DocumentStart | None = None  # holds back itself and all that follows

    def add_text(self, text: str) -> None:
        if self._provisional:
            self._pieces.append(self._provisional)
            self._provisional = None
        self._pieces.append(text)

    def add_start(
        self, cells: Mapping[str, str], *, provisional: bool, part: bool, unsettled: bool
    ) -> None:
        """Start a document.

        A `provisional` start is forgotten unless text follows it. A `part` belongs to the same work
        as the document before it. An `unsettled` start holds back all that follows it, until the
        next start that is no part.
        """
        # A part or an unsettled document takes the place of a start that has had no text.
        empty_start = self._provisional
        if (part or unsettled) and self._pieces and isinstance(self._pieces[-1], DocumentStart):
            empty_start = self._pieces[-1]
            self._pieces.pop()
        # If a play opens with a speech, that speech has just replaced the start of the play. It
        # must then not be marked as a part, or it would count as part of the work before.
        opens_its_text = part and empty_start is not None and not empty_start.part
        start = DocumentStart(cells, part and not opens_its_text)

        if provisional:
            self._provisional = start
        else:
            self._provisional = None
            self._pieces.append(start)

        if unsettled or (opens_its_text and self._unsettled):
            self._unsettled = start  # a start that replaces an unsettled one is unsettled too
        elif not part:
            self._unsettled = None

    def drain(self, final: bool) -> Pieces:
        """Yield and forget the pieces that can no longer change, or all if the file has ended."""
        n_ready = len(self._pieces) if final else self._count_ready()
        yield from self._pieces[:n_ready]
        del self._pieces[:n_ready]

    def _count_ready(self) -> int:
        """The number of pieces, from the first, that may be yielded before the file has ended."""
        if not self._pieces or isinstance(self._pieces[-1], DocumentStart):
            return 0
        if self._unsettled and sum(map(len, self._pieces)) < _MOST_UNSETTLED:
            for index, piece in enumerate(self._pieces):
                if piece is self._unsettled:
                    return index
        return len(self._pieces)
