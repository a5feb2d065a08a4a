from pathlib import Path

import click

from octave_compat.cli._output import progress_bar


@click.command("init")
@click.argument("reference", metavar="REFERENCE_DIR", type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="FILE",
    type=click.Path(path_type=Path),
    default="assignment.toml",
    show_default=True,
    help="The file to write. It is never overwritten.",
)
def command(reference: Path, out: Path) -> None:
    """Write an assignment file for a folder of reference .m files.

    \b
    Example:
      octave-compat init solutions
      octave-compat grade assignment.toml submissions.zip --out results
    """
    from octave_compat.grading.drafting import write_assignment

    with progress_bar() as progress:
        drafts = write_assignment(reference, out, progress)
    width = max(len(draft.name) for draft in drafts)
    for draft in drafts:
        click.echo(
            f"  {draft.name:{width}}  {f'left out: {draft.problem}' if draft.problem else draft.inputs}"
        )
    click.echo(f"\nWrote {out}. Check its points and inputs, and keep it from students.")
