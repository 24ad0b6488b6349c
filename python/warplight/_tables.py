"""Measurements as structured arrays."""

from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core

_WHOLE_COLUMNS = frozenset({"label", "area", "x", "y", "width", "height", "count"})


def arrays_of(images: list[list[_core.Table]], *, is_batch: bool) -> dict[str, npt.NDArray[Any]]:
    """Of each image's tables. A batch's rows follow one another, and say which image's they are."""
    arrays: dict[str, npt.NDArray[Any]] = {}
    for tables in zip(*images, strict=True):
        name = tables[0].name or tables[0].operation
        rows = [_rows_of(table, index if is_batch else None) for index, table in enumerate(tables)]
        arrays[f"{name} {tables[0].step}" if name in arrays else name] = np.concatenate(rows)
    return arrays


def _rows_of(table: _core.Table, image: int | None) -> npt.NDArray[Any]:
    cells = np.frombuffer(table.cells, np.float64).reshape(-1, len(table.columns))
    columns: dict[str, npt.NDArray[Any]] = {}
    if image is not None:
        columns["image"] = np.full(len(cells), image)
    if table.channels:
        columns["channel"] = np.array(table.channels)
    for name, column in zip(table.columns, cells.T, strict=True):
        columns[name] = column.astype(np.int64) if name in _WHOLE_COLUMNS else column
    rows = np.empty(len(cells), [(name, column.dtype) for name, column in columns.items()])
    for name, column in columns.items():
        rows[name] = column
    return rows
