"""A lab's cells in nbgrader's tables."""

import json
from typing import Any
from uuid import uuid4

from grader.course.folder import COURSE_ID
from grader.course.store import Db

NEW_ID = "lower(hex(randomblob(16)))"
NOTEBOOK = """(SELECT notebook.id FROM notebook
    JOIN assignment ON assignment.id = assignment_id AND assignment.name = :lab)"""
ASSIGNMENT = "(SELECT id FROM assignment WHERE name = :lab)"


def has_assignment(db: Db, lab: str) -> bool:
    return bool(db.execute(f"SELECT {NOTEBOOK}", {"lab": lab}).fetchone()[0])


def write_assignment(db: Db, lab: str, stem: str, notebook: Any) -> None:
    """Unlike nbgrader's own step, this takes new cells after there are submissions."""
    from nbgrader.utils import compute_checksum, is_locked

    shared = {"lab": lab, "stem": stem, "kernel": json.dumps(notebook.metadata.kernelspec)}
    db.execute("INSERT OR IGNORE INTO course VALUES (?)", (COURSE_ID,))
    db.execute(
        f"INSERT OR IGNORE INTO assignment (id, name, course_id) VALUES ({NEW_ID}, ?, ?)",
        (lab, COURSE_ID),
    )
    if not has_assignment(db, lab):
        columns = "id, name, assignment_id"
        db.execute(f"INSERT INTO notebook ({columns}) SELECT {NEW_ID}, :stem, {ASSIGNMENT}", shared)
    db.execute(
        f"UPDATE notebook SET name = :stem, kernelspec = :kernel WHERE id = {NOTEBOOK}", shared
    )
    db.execute(f"DELETE FROM source_cell WHERE notebook_id = {NOTEBOOK}", shared)
    unused = cell_ids(db, lab)
    for cell in (cell for cell in notebook.cells if "nbgrader" in cell.metadata):
        flags = cell.metadata.nbgrader
        row = shared | {"points": 0, "type": cell.cell_type, "source": cell.source} | flags
        row |= {"locked": is_locked(cell), "checksum": compute_checksum(cell)}
        db.execute(
            f"""INSERT INTO source_cell (id, name, cell_type, locked, source, checksum, notebook_id)
            SELECT {NEW_ID}, :grade_id, :type, :locked, :source, :checksum, {NOTEBOOK}""",
            row,
        )
        for flag, kind, insert in (
            (
                "grade",
                "GradeCell",
                "grade_cells (id, max_score, cell_type) VALUES (:id, :points, :type)",
            ),
            ("solution", "SolutionCell", "solution_cells (id) VALUES (:id)"),
        ):
            if flags[flag]:
                row |= {"kind": kind, "id": unused.pop((kind, flags.grade_id), None) or uuid4().hex}
                db.execute(
                    f"""INSERT OR IGNORE INTO base_cell (id, name, notebook_id, type)
                    SELECT :id, :grade_id, {NOTEBOOK}, :kind""",
                    row,
                )
                db.execute(f"INSERT OR REPLACE INTO {insert}", row)
    for id in unused.values():
        remove_cell(db, id)


def remove_cell(db: Db, id: str) -> None:
    for table in ("grade", "comment"):
        db.execute(f"DELETE FROM {table} WHERE cell_id = ?", (id,))
    for table in ("grade_cells", "solution_cells", "base_cell"):
        db.execute(f"DELETE FROM {table} WHERE id = ?", (id,))


def cell_ids(db: Db, lab: str) -> dict[tuple[str, str], str]:
    query = f"SELECT type, name, id FROM base_cell WHERE notebook_id = {NOTEBOOK}"
    return {(kind, name): id for kind, name, id in db.execute(query, {"lab": lab})}
