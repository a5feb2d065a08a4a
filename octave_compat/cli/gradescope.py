from pathlib import Path

import click

from octave_compat.cli._output import progress_bar


@click.command("gradescope")
@click.argument("assignment_file", metavar="ASSIGNMENT", type=click.Path(path_type=Path))
@click.option("--out", required=True, metavar="ZIP", type=click.Path(path_type=Path), help="A new file.")
@click.option(
    "--package", "packages", multiple=True, metavar="NAME", help="A Python package that students may import."
)
@click.option(
    "--visibility",
    type=click.Choice(["visible", "after_due_date", "after_published", "hidden"]),
    default="visible",
    show_default=True,
    help="When students see their marks and feedback.",
)
def command(assignment_file: Path, out: Path, packages: tuple[str, ...], visibility: str) -> None:
    """Write a Gradescope autograder that gives grade's marks.

    \b
    Example:
      octave-compat gradescope assignment.toml --out autograder.zip --package pandas
    """
    from octave_compat.grading.assignment import read_assignment
    from octave_compat.grading.gradescope.archive import write_autograder

    assignment = read_assignment(assignment_file)
    with progress_bar() as progress:
        added = write_autograder(assignment, out, packages, visibility, progress)

    from octave_compat.grading.records import show_points

    points = show_points(sum(task.points for task in assignment.tasks))
    click.echo(f"Wrote {out}. It holds the answers, so keep it from students.")
    click.echo(f"Upload it under Configure Autograder, and set the autograder's points to {points}.")
    click.echo(f"Students may import {', '.join(['numpy', 'scipy', 'matplotlib', *added])}.")
