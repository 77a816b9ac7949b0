"""Cut a long list into pages, or give all of it for a download."""

import math
from dataclasses import dataclass

from ...reports.page_data import Content
from ...runtime.arrays import Longs
from ...runtime.errors import RobustgramError

_MOST_DOWNLOADED = 500_000  # rows. A browser cannot hold many more in one file.


@dataclass(frozen=True)
class Paging:
    page: int = 1  # from 1. A number past the end gives the last page.
    everything: bool = False

    def cut(self, items: Longs, page_size: int) -> tuple[list[int], Content]:
        """The items that are wanted, and the cells that say where they stand in the whole list."""
        if self.everything:
            if len(items) > _MOST_DOWNLOADED:
                raise RobustgramError(
                    f"This list has {len(items):,} rows, and a download can have at most "
                    f"{_MOST_DOWNLOADED:,}. Download one group at a time."
                )
            page_size = max(len(items), 1)
        n_pages = max(math.ceil(len(items) / page_size), 1)
        page = min(max(self.page, 1), n_pages)
        wanted = items[(page - 1) * page_size : page * page_size]
        return wanted.tolist(), {"total": len(items), "page": page, "size": page_size}
