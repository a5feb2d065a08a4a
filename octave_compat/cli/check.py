from pathlib import Path

import click

from octave_compat.cli._output import json_option, print_json


@click.command("check")
@click.argument("handout", type=click.Path(path_type=Path))
@click.argument("submission", type=click.Path(path_type=Path))
@json_option
@click.pass_context
def command(ctx: click.Context, handout: Path, submission: Path, as_json: bool) -> None:
    """Check your own work on a handout's practice cases.

    SUBMISSION is what you will hand in: a folder, or a .py, .ipynb, .m or .zip file. It runs with your own
    rights, so use `grade` for other people's code. Work in Python needs no Octave.

    \b
    Example:
      octave-compat check handout handout/python
    """
    from octave_compat.grading.handout.checking import check

    checked = check(handout, submission)
    if as_json:
        print_json(checked.to_json())
    else:
        click.echo(checked)
    ctx.exit(0 if checked else 1)
