"""The same promises, tried from Octave."""

from contextlib import closing

import pytest
from sandbox_probes import octave_command, unconfined

from octave_compat.errors import OctaveCompatError
from octave_compat.exchange import Limit
from octave_compat.octave import MFunction
from octave_compat.octave.driver import OctaveProcess
from octave_compat.octave.locate import find_octave
from octave_compat.values import Stopped

PROBES = {
    "reference": "fileread('{top}/reference/answer.m')",
    "hidden": "fileread('{site}/course/answer.m')",
    "results": "fclose(fopen('{top}/results/grades.csv', 'a'))",
    "link": "assert(symlink('{top}/reference/answer.m', 'reply') == 0)",
    "shell": "assert(system('true') == 0)",
    "signal": "assert(kill(getppid(), SIG().CONT) == 0)",
    "variable": "assert(~isempty(getenv('COURSE_TOKEN')))",
    "memory": "zeros(6e7, 1)",
    "file": "f = fopen('large', 'w'); fwrite(f, zeros(4e5, 1), 'double'); fclose(f); "
    "assert(stat('large').size == 3.2e6)",
}

HONEST = """
x = inv(eye(300) + zeros(300)) * ones(300); y = zeros(8e6, 1);
save('-binary', 'x.bin', 'x'); clear x; load x.bin
printf('%g %g %g', sum(x(:)), std([1 2 3]), round(fzero(@(t) t - 3, [0 9])));
"""


@pytest.fixture
def octave_box(box):
    prefix = find_octave().executable.resolve()
    if box.mode == "users" and not all(folder.stat().st_mode & 0o001 for folder in prefix.parents):
        with pytest.raises(OctaveCompatError, match="where any user can run it"):
            box.octave("1")
        pytest.skip("without Landlock, Octave must be where other users can run it")
    return box


def test_each_probe_fails_inside_and_succeeds_outside(octave_box):
    code = "\n".join(
        f"try, {probe.format(**octave_box.names)}; disp succeeded:{name}; catch, disp refused:{name}; end"
        for name, probe in PROBES.items()
    )

    def verdicts(output):
        return [line for line in output.splitlines() if line.startswith(("succeeded:", "refused:"))]

    assert verdicts(octave_box.octave(code)) == [f"refused:{name}" for name in PROBES]
    outside = unconfined(octave_command(code), find_octave().environment)
    assert verdicts(outside) == [f"succeeded:{name}" for name in PROBES]


def test_honest_code_works_under_a_small_memory_limit(octave_box):
    assert octave_box.octave(HONEST) == "90000 1 3"


def test_the_batch_driver_runs_in_it(octave_box):
    function = MFunction.from_text("function y = f(x)\n  y = 2 * x;\n  if x < 0, while true, end, end\nend")
    with closing(OctaveProcess(octave_box.sandbox)) as octave:
        assert octave.call(function, [(21,)], 1, Limit())[0].values == (42,)
        with pytest.raises(Stopped, match="did not finish"):
            octave.call(function, [(-1,)], 1, Limit(0.05))
