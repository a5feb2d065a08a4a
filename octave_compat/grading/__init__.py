"""Marking a class of untrusted submissions against one reference.

Everything rests on one step, which needs neither the reference nor a shared file system:

    result = marking.mark(scheme, files, launcher)

- `scheme.Scheme` is plain data (`to_bytes`, `from_bytes`): for each function a `Rubric`, with its points, limits,
  forbidden names and `Key`. It holds expected outputs and no reference code. `preparing.prepare(assignment)` makes
  it from `assignment.read_assignment(path)` in Octave; with `purpose="practice"` its cases are drawn apart from the
  graded ones. `preparing.check_reference(assignment, scheme)` raises unless the reference earns full marks.
- `files` is `{relative name: bytes}`, as `intake.read_submission(path, scheme.functions).files` gives them.
- `launcher` is a `process.Launcher`; for untrusted code, a `sandbox.Sandbox`.
- `records.Result` has a `Mark` for each function, with its `heading` and `feedback` as plain text, and `to_json`
  and `from_json`. `marking.marks` yields the same marks one by one. A failure of the grader raises.

`course.grade(assignment, submissions, out, executor)` does a class: intake, resuming, and the reports. Its
`executors.Executor` is any `(scheme, jobs) -> iterator of (ticket, Result | Unmarked)`. `executors.Local` uses this
machine, and `executors.Marker` is what each of its processes keeps warm between jobs.

This module imports nothing, because the process that students' code is forked from imports the package.
"""
