from pathlib import Path
from typing import TYPE_CHECKING

import click

from octave_compat.cli._output import json_option, print_json, progress_bar

if TYPE_CHECKING:
    from octave_compat.grading.course import Summary

_LISTED = 20


@click.command("grade")
@click.argument("assignment_file", metavar="ASSIGNMENT", type=click.Path(path_type=Path))
@click.argument("submissions", type=click.Path(path_type=Path))
@click.option(
    "--out", required=True, metavar="DIR", type=click.Path(path_type=Path), help="Where the results go."
)
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Submissions at a time.  [default: all cores]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Mark on the Dask cluster with this scheduler.")
@click.option(
    "--wait",
    type=click.IntRange(1),
    default=10,
    metavar="SECONDS",
    help="How long the cluster may have no workers.  [default: 10]",
)
@click.option("--trusted", is_flag=True, help="Run the submissions even where they cannot be isolated.")
@json_option
def command(
    assignment_file: Path,
    submissions: Path,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    wait: int,
    trusted: bool,
    as_json: bool,
) -> None:
    """Mark a class, in Octave or Python, against the reference .m files.

    SUBMISSIONS is a folder with one folder or file for each student, or a download from Canvas, Moodle,
    Blackboard or Gradescope. Run the same command again to go on after an interruption, or to mark what changed.

    \b
    Example:
      octave-compat grade assignment.toml submissions.zip --out results
    """
    from contextlib import ExitStack
    from functools import partial

    from octave_compat.grading.assignment import read_assignment

    assignment = read_assignment(assignment_file)

    from octave_compat.grading.course import grade
    from octave_compat.grading.executors import Executor, Local, cores
    from octave_compat.grading.sandbox import Sandbox

    hidden = [assignment.path, assignment.reference, submissions, out]
    executor: Executor = Local(jobs or cores(), partial(Sandbox, hidden=hidden, trusted=trusted))
    with progress_bar() as progress, ExitStack() as stack:
        if scheduler is not None:
            from octave_compat.grading.cluster import Cluster

            cluster = Cluster(scheduler, hidden=hidden, trusted=trusted, patience=wait, most=jobs)
            executor = stack.enter_context(cluster)
        summary = grade(assignment, submissions, out, executor, progress)
    (_print_document if as_json else _print_summary)(summary, out)
    if unmarked := summary.overview.unmarked:
        click.echo(f"Error: {unmarked} could not be marked. The same command tries them again.", err=True)
        click.get_current_context().exit(2)


def _print_document(summary: "Summary", out: Path) -> None:
    overview = summary.overview
    print_json(
        {
            "out": str(out),
            "students": len(overview.totals) + overview.unmarked,
            "marked_now": summary.marked,
            "unmarked": overview.unmarked,
            "out_of": overview.out_of,
            "mean": overview.mean,
            "median": overview.median,
            "problems": overview.problems,
            "edited": summary.edited,
        }
    )


def _print_summary(summary: "Summary", out: Path) -> None:
    from octave_compat.grading.records import LABELS, show_points

    overview = summary.overview
    kept = len(overview.totals) - summary.marked
    mean, median, out_of = map(show_points, (overview.mean, overview.median, overview.out_of))
    click.echo(
        f"Marked {summary.marked}{f', and kept {kept} unchanged' if kept else ''}. "
        f"Mean {mean} and median {median}, out of {out_of}.\n"
    )
    width = max(map(len, overview.statuses))
    for name, counts in overview.statuses.items():
        tally = ", ".join(f"{counts[status]} {label}" for status, label in LABELS.items() if counts[status])
        click.echo(f"  {name:{width}}  {tally}")
    if overview.problems:
        click.echo("\nNeeds your attention:")
        for line in overview.problems[:_LISTED]:
            click.echo(f"  {line}")
        if len(overview.problems) > _LISTED:
            click.echo(f"  ...and {len(overview.problems) - _LISTED} more, on the class page.")
    for name, beside in summary.edited.items():
        newer = f"The new version is {out / beside}." if beside else "There is nothing new for it."
        click.echo(f"\n{out / name} has your edits, and was left as it is. {newer}")
    if "grades.csv" in summary.edited:
        click.echo("Your edits are not in canvas.csv or moodle.csv: make them there too before you import.")
    files = {"Class page": "index.html", "Marks": "grades.csv", "Feedback": "feedback"}
    files |= {f"For {lms}": f"{lms.lower()}.csv" for lms in ("Canvas", "Moodle") if lms in overview.origins}
    click.echo("".join(f"\n{label:<12}{out / name}" for label, name in files.items()))
