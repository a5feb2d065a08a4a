from pathlib import Path

import click

from octave_compat.cli._output import progress_bar


@click.command("handout")
@click.argument("assignment_file", metavar="ASSIGNMENT", type=click.Path(path_type=Path))
@click.option("--out", required=True, metavar="DIR", type=click.Path(path_type=Path), help="A new folder.")
def command(assignment_file: Path, out: Path) -> None:
    """Write what students get: starter files, a guide and practice cases.

    \b
    Example:
      octave-compat handout assignment.toml --out handout
      octave-compat check handout handout/python
    """
    from octave_compat.grading.assignment import read_assignment
    from octave_compat.grading.handout.writing import write_handout

    with progress_bar() as progress:
        notes = write_handout(read_assignment(assignment_file), out, progress)
    for note in notes:
        click.echo(f"Note: {note}")
    click.echo(
        f"Wrote {out}. Its starter files carry the reference's help text: read them before you hand it out."
    )
