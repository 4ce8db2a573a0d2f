"""Writes the benchmark's results into the tables of docs/performance.md, and draws the README's chart from those.

A table's row is known by the case in its first cell, and a column by its heading. The columns of a backend whose
results are not given stay as they are, but the one that compares OpenCL with CUDA needs both.
"""

import argparse
import csv
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import chart

DOCS = Path(__file__).resolve().parents[1] / "docs"


@dataclass(frozen=True)
class Result:
    microseconds: float
    peer_microseconds: float | None
    limit_microseconds: float | None

    def times_peer(self) -> float | None:
        return self.peer_microseconds and self.peer_microseconds / self.microseconds

    def of_limit(self) -> float | None:
        return self.limit_microseconds and self.limit_microseconds / self.microseconds


Run = dict[str, Result]
Row = dict[str, str]


def as_time(microseconds: float | None) -> str:
    if microseconds is None:
        return ""
    return f"{microseconds:,.{0 if microseconds >= 100 else 1 if microseconds >= 1 else 2}f}"


def as_ratio(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:,.{0 if ratio >= 100 else 1 if ratio >= 10 else 2}f}"


# By heading: whose results a column takes, and what of them.
COLUMNS: dict[str, tuple[str, Callable[[Result], str]]] = {
    "CUDA": ("cuda", lambda result: as_time(result.microseconds)),
    "Peer's time": ("cuda", lambda result: as_time(result.peer_microseconds)),
    "x peer": ("cuda", lambda result: as_ratio(result.times_peer())),
    "Of limit": ("cuda", lambda result: as_ratio(result.of_limit())),
    "OpenCL": ("opencl", lambda result: as_time(result.microseconds)),
    "x OpenCL's peer": ("opencl", lambda result: as_ratio(result.times_peer())),
    "CPU": ("cpu", lambda result: as_time(result.microseconds)),
    "CPU peer's time": ("cpu", lambda result: as_time(result.peer_microseconds)),
    "x CPU peer": ("cpu", lambda result: as_ratio(result.times_peer())),
    "Of the CPU's limit": ("cpu", lambda result: as_ratio(result.of_limit())),
}


def read_run(path: Path) -> Run:
    def number(cell: str) -> float | None:
        return float(cell) if cell else None

    with path.open() as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {row["case"]: Result(float(row["us"]), number(row["peer_us"]), number(row["limit_us"])) for row in rows}


def name_in(row: Row) -> str:
    return next(iter(row.values())).strip("`")


def case_cells(row: Row, runs: dict[str, Run]) -> Row:
    """A case that a run lacks gets empty cells, so that no older figure stays among the new."""
    results = {backend: run.get(name_in(row)) for backend, run in runs.items()}
    cells = {}
    for heading, (backend, cell_of) in COLUMNS.items():
        if backend in runs:
            result = results[backend]
            cells[heading] = cell_of(result) if result else ""
    if {"cuda", "opencl"} & set(runs):
        cuda, opencl = results.get("cuda"), results.get("opencl")
        cells["Of CUDA's time"] = as_ratio(opencl.microseconds / cuda.microseconds) if cuda and opencl else ""
    return cells


def sweep_cells(row: Row, runs: dict[str, Run]) -> Row:
    """With the ranks that the benchmark itself prints."""
    run = runs.get(row["Backend"].lower().replace(" ", "_"))
    if run is None:
        return {}
    ratio_of = Result.of_limit if row["Ratio"] == "Of limit" else Result.times_peer
    ratios = sorted(ratio_of(result) or 0 for case, result in run.items() if case.startswith(name_in(row) + "/"))
    ranks = {"Median": len(ratios) // 2, "Tenth percentile": len(ratios) // 10, "Worst": 0}
    return {heading: as_ratio(ratios[rank]) if ratios else "" for heading, rank in ranks.items()}


def rows_of(lines: list[str]) -> Iterator[tuple[int, Row]]:
    """Those of the tables of cases and of sweeps, each with the index of its line."""
    headings: list[str] = []
    for index, line in enumerate(lines):
        cells = [cell.strip() for cell in line.strip().split("|")[1:-1]]
        if not line.startswith("|"):
            headings = []
        elif cells[0] in ("Case", "Sweep"):
            headings = cells
        elif headings and re.fullmatch(r"`\w+`", cells[0]):
            yield index, dict(zip(headings, cells, strict=True))


def filled(page: str, runs: dict[str, Run]) -> str:
    lines = page.split("\n")
    for index, row in rows_of(lines):
        new = sweep_cells(row, runs) if "Sweep" in row else case_cells(row, runs)
        cells = [new.get(heading, old) for heading, old in row.items()]
        if any(old and not cell for old, cell in zip(row.values(), cells, strict=True)):
            print(f"{name_in(row)} has lost a figure: a run lacks the case, or its peer", file=sys.stderr)
        lines[index] = "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)
    return "\n".join(lines)


def chart_of(page: str) -> str:
    rows = [row for _, row in rows_of(page.split("\n"))]
    return chart.draw({name_in(row): row for row in rows if "x peer" in row or "Sweep" in row})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for backend in ("cuda", "opencl", "cpu", "one-cpu-thread"):
        parser.add_argument(f"--{backend}", type=Path, metavar="BENCH.tsv")
    runs = {backend: read_run(path) for backend, path in vars(parser.parse_args()).items() if path}
    page = filled((DOCS / "performance.md").read_text(), runs)
    picture = chart_of(page)
    (DOCS / "performance.md").write_text(page)
    (DOCS / "images/speed.svg").write_text(picture)


if __name__ == "__main__":
    main()
