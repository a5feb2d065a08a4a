"""`octave-compat fit`."""

from pathlib import Path

import click

from octave_compat.cli._output import json_option, print_json


@click.command("fit")
@click.argument("data", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--lambda", "lambda_", type=float, default=0.0, metavar="L", help="Regularise with this weight."
)
@click.option(
    "--degree", type=click.IntRange(1, 30), default=1, metavar="D", help="Add products of up to D features."
)
@click.option(
    "--predict", multiple=True, metavar="45,85", help="Print the probability here. May be repeated."
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the boundary and the cost of each step, as .png, .svg or .pdf.",
)
@click.option("--compare", is_flag=True, help="Show gradient descent, each algorithm and real Octave.")
@json_option
def command(
    data: Path,
    lambda_: float,
    degree: int,
    predict: tuple[str, ...],
    plot: Path | None,
    compare: bool,
    as_json: bool,
) -> None:
    """Fit logistic regression to a data file, with Octave's numbers.

    Each row of DATA holds the features, then a label of 0 or 1.

    \b
    Examples:
      octave-compat fit data/admissions.txt --predict 45,85 --compare
      octave-compat fit data/microchips.txt --degree 6 --lambda 1 --plot fit.png
    """
    from octave_compat.fitting import methods, report
    from octave_compat.fitting.problem import read_problem

    if plot:
        from octave_compat.fitting import figure

        figure.check_destination(plot)
    problem = read_problem(data, degree, lambda_)
    points = [problem.point(text) for text in predict]
    fitted = methods.minimise(problem)
    compared = methods.compare(problem, fitted) if compare else []
    result = report.document(problem, fitted, points, compared)
    if plot:
        figure.save(figure.draw(problem, fitted, points, compared), plot)
    if as_json:
        print_json({**result, "plot": str(plot)} if plot else result)
    else:
        click.echo(report.text(result) + (f"\n\nPlot saved as {plot}" if plot else ""))
