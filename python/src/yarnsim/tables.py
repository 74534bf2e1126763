"""Moves tables between DataFrames and the binary's files. Each function imports what it needs, which is slow."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import YarnsimError

if TYPE_CHECKING:
    from pandas import DataFrame

# CSV has no types, and a name such as 007 must not become a number.
NAMES = ("app_id", "name", "user", "queue", "node", "rack")


def write(frame: Any, path: Path) -> None:
    import pyarrow.parquet

    try:
        pyarrow.parquet.write_table(pyarrow.table(frame), path)
    except pyarrow.ArrowException as error:
        reasons = "; ".join(map(str, error.args))
        raise YarnsimError(f"the cells of a column must be of one type, so convert or drop it: {reasons}") from None


def read(path: Path) -> DataFrame:
    import pyarrow.csv
    import pyarrow.parquet

    if path.suffix == ".csv":
        options = pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(NAMES, pyarrow.string()), null_values=[""], strings_can_be_null=True
        )
        return _frame(pyarrow.csv.read_csv(path, convert_options=options))
    with pyarrow.parquet.ParquetFile(path) as file:
        return _frame(file.read())


def from_json(records: list[dict[str, Any]]) -> DataFrame:
    """Returns a row for each record. A key within a key becomes a column such as `duration_ms.p95`."""
    import pyarrow

    table = pyarrow.Table.from_struct_array(pyarrow.array(records)) if records else pyarrow.table({})
    while any(pyarrow.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return _frame(table)


def _frame(table: Any) -> DataFrame:
    import pandas
    import pyarrow

    # NumPy's own types have no empty value, so one application that never finished would make floats of a column.
    nullable = {pyarrow.int64(): pandas.Int64Dtype(), pyarrow.bool_(): pandas.BooleanDtype()}
    frame: DataFrame = table.to_pandas(types_mapper=nullable.get)
    return frame
