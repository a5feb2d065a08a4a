from pathlib import Path
from typing import Any

import click

from octave_compat.cli._output import json_option, print_json, progress_bar


@click.command(
    "verify",
    short_help="Check that a port is the same function as its .m file.",
    epilog="""\b
Examples:
  octave-compat verify costFunction.m ex2.ipynb
  octave-compat verify ex2.m::cost port.py::cost,gradient
  octave-compat verify ridge.m port.py --inputs "X(m,n); y(m,1); lambda in [1,9]"
  octave-compat verify originals/ ports/""",
)
@click.argument("reference", type=click.Path())
@click.argument("port", type=click.Path())
@click.option(
    "--inputs",
    metavar="TEXT",
    help="What the function takes. By default its `% inputs:` line, or worked out.",
)
@click.option("--cases", type=int, default=2000, show_default=True, help="How many cases to generate.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same cases.")
@click.option("--rtol", type=float, help="A relative tolerance of your own, for iterative methods.")
@click.option("--atol", type=float, help="An absolute tolerance of your own.")
@click.option("--up-to-sign", is_flag=True, help="Compare each column up to its sign, for svd and eig.")
@click.option("--up-to-sign-of", metavar="OUTPUTS", help="The same for the named outputs only, as in U,V.")
@click.option(
    "--case",
    "case_files",
    type=click.Path(path_type=Path),
    multiple=True,
    help="A case of your own: a .mat file with a variable for each parameter. May be repeated.",
)
@click.option("--timeout", type=float, default=10, show_default=True, help="Seconds for one call.")
@json_option
def command(
    reference: str,
    port: str,
    up_to_sign: bool,
    up_to_sign_of: str | None,
    case_files: tuple[Path, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Run REFERENCE in Octave and PORT beside it, on many inputs, and show the smallest one where they differ.

    REFERENCE is a .m file or a folder of them. PORT is a .py, .ipynb or .m file, or a folder.
    Only the definitions of a script or notebook are run.
    """
    from octave_compat.verification import verify

    with progress_bar() as progress:
        report = verify(
            reference,
            port,
            up_to_sign=up_to_sign_of or up_to_sign,
            own_cases=case_files,
            progress=progress,
            **options,
        )
    if as_json:
        print_json(report.to_json())
    else:
        click.echo(report)
    raise SystemExit(report.exit_status)
