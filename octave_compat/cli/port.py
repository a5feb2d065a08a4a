from pathlib import Path

import click

from octave_compat.cli._output import json_option, print_json, progress_bar


@click.command(
    "port",
    short_help="Turn .m files into Python, and check the result against Octave.",
    epilog="""\b
Examples:
  octave-compat port ex2/ --out ex2_py/
  octave-compat port ridge.m --out py/ --inputs "X(m,n); y(m,1); lambda in [1,9]\"""",
)
@click.argument("source", type=click.Path(path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), required=True, metavar="DIR", help="Where to write.")
@click.option(
    "--inputs",
    metavar="TEXT",
    help="What the function takes. By default its `% inputs:` line, or worked out.",
)
@click.option("--timeout", type=float, default=30, show_default=True, help="Seconds for one run of a script.")
@click.option(
    "--force", is_flag=True, help="Replace files in DIR that are your own, or that you have edited."
)
@json_option
def command(source: Path, out: Path, inputs: str | None, timeout: float, force: bool, as_json: bool) -> None:
    """Write DIR/<name>.py for each <name>.m of SOURCE, a file or a folder, and a pytest file that checks them.

    Each file is reported as verified, differs, not checked or refused. The originals are run in Octave, in a
    scratch copy, so port only code that you trust.
    """
    from octave_compat.porting import port

    with progress_bar() as progress:
        report = port(source, out, inputs, force=force, timeout=timeout, progress=progress)
    if as_json:
        print_json(report.to_json())
    else:
        click.echo(report)
    raise SystemExit(report.exit_status)
