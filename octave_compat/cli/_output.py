"""What the commands share: `--json`, and progress on standard error."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

JSON_FORMAT = 1


def _remember_json(ctx: click.Context, _: click.Parameter, value: bool) -> bool:
    ctx.meta["json"] = value
    return value


json_option = click.option(
    "--json", "as_json", is_flag=True, callback=_remember_json, help="Print one JSON document instead."
)


def print_json(document: dict[str, Any]) -> None:
    click.echo(json.dumps({"format": JSON_FORMAT, **document}, indent=2, allow_nan=False))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Yield `update(label, done, total)`. It draws a bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield lambda label, done, total: None
        return

    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda label, done, total: bar.update(task, description=label, completed=done, total=total)
