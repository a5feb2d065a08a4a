"""A class at a glance: the spread of marks, and who made the same mistake."""

import statistics
from collections import Counter
from dataclasses import dataclass, field

from octave_compat.grading.gradebook import Gradebook
from octave_compat.grading.records import Mark, Status


@dataclass
class Fault:
    example: Mark
    author: str  # of the example
    students: list[str] = field(default_factory=list)


@dataclass
class Overview:
    out_of: float
    statuses: dict[str, Counter[Status]]  # for each function
    totals: list[float] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # the commonest first, and missing work last
    problems: list[str] = field(default_factory=list)
    unmarked: int = 0
    origins: set[str] = field(default_factory=set)  # see `Student.origin`

    @property
    def mean(self) -> float:
        return statistics.fmean(self.totals or [0])

    @property
    def median(self) -> float:
        return statistics.median(self.totals or [0])

    @property
    def spread(self) -> list[int]:
        """How many totals fall in each tenth of the range; an eleventh count is for full marks."""
        tenths = Counter(int(round(10 * total / (self.out_of or 1), 6)) for total in self.totals)
        return [tenths[tenth] for tenth in range(11)]


def survey(book: Gradebook) -> Overview:
    overview = Overview(book.scheme.out_of, {name: Counter() for name in book.scheme.functions})
    overview.problems.extend(f"Given to no student: {line}" for line in book.unassigned)
    # A fault that was named in one student's code is also that of all who give the same wrong numbers.
    lost = (mark for row in book.rows() if row.result for mark in row.result.marks)
    named = {(mark.function, mark.symptom): mark.fault for mark in lost if mark.symptom and mark.fault}
    faults: dict[tuple[str, Status, str], Fault] = {}
    for student, result, _, problems in book.rows():
        overview.problems.extend(f"{student.label}: {problem}" for problem in problems)
        overview.origins.add(student.origin)
        if result is None:
            overview.unmarked += 1
            continue
        overview.totals.append(result.total)
        for mark in result.marks:
            overview.statuses[mark.function][mark.status] += 1
            if mark.status != "right":
                kind = mark.fault or named.get((mark.function, mark.symptom), mark.symptom)
                fault = faults.setdefault((mark.function, mark.status, kind), Fault(mark, student.label))
                if mark.fault and not fault.example.fault:
                    fault.example, fault.author = mark, student.label
                fault.students.append(student.label)
    overview.faults = sorted(faults.values(), key=lambda f: (f.example.status == "missing", -len(f.students)))
    return overview
