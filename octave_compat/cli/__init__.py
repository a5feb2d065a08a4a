"""The `octave-compat` command. Each subcommand is a thin module that imports its engine only when it runs."""

import importlib
from typing import Any

import click

from octave_compat import __version__
from octave_compat.errors import OctaveCompatError

COMMANDS = (
    "fit",
    "verify",
    "port",
    "init",
    "grade",
    "handout",
    "check",
    "gradescope",
    "doctor",
    "install-octave",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (OctaveCompatError, OSError) as error:
            if ctx.meta.get("json"):
                from octave_compat.cli._output import print_json

                print_json({"verdict": "error", "error": str(error)})
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="octave-compat")
def main() -> None:
    """Move MATLAB coursework to Python and know that it is right.

    Exit status: 0 done and the same, 1 differs or not verified, 2 could not be done.
    """
