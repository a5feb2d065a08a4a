"""`octave-compat install-octave`."""

import click

from octave_compat.cli._output import progress_bar


@click.command("install-octave")
@click.option("--force", is_flag=True, help="Replace the private copy if there is one.")
def command(force: bool) -> None:
    """Install a private GNU Octave, with no root.

    It comes from conda-forge (about 460 MB) and goes in your cache folder. It is used when there is no
    Octave on PATH.

    \b
    Example:
      octave-compat install-octave
    """
    from octave_compat.octave.install import install_octave
    from octave_compat.octave.locate import private_executable

    with progress_bar() as progress:
        installed = install_octave(click.echo, progress, again=force)
    click.echo(f"{'Installed' if installed else 'Already installed'}: {private_executable()}")
    click.echo("`octave-compat doctor` shows which Octave is used, and tries a call.")
