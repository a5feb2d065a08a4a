"""Mark the one submission in Gradescope's container: `python -m octave_compat.grading.gradescope.run /autograder`."""

import json
import stat
import sys
from functools import partial
from pathlib import Path

from octave_compat.errors import OctaveCompatError
from octave_compat.grading.executors import Marker
from octave_compat.grading.gradescope import results
from octave_compat.grading.intake import read_submission
from octave_compat.grading.records import Unmarked
from octave_compat.grading.sandbox import Limits, Sandbox
from octave_compat.grading.scheme import Scheme

# The default container has 768 MB for everything, and going over it ends the whole run. The grader needs
# about 150 MB, and Octave may also use what is left of its allowance for starting.
LIMITS = Limits(memory=320 << 20)


def run(top: Path) -> None:
    """Replace the unmarked results.json with the marks. If the grader fails, it raises and leaves that file."""
    source, submitted, out = top / "source", top / "submission", top / "results"
    hidden = [top, source, submitted, out]
    for folder in hidden:  # without Landlock, this is what keeps student code out
        folder.chmod(folder.stat().st_mode & ~stat.S_IRWXO)

    settings = json.loads((source / "settings.json").read_bytes())
    scheme = Scheme.from_bytes((source / "scheme.json").read_bytes())
    submission = read_submission(submitted, scheme.functions)
    with Marker(scheme, partial(Sandbox, LIMITS, hidden=hidden)) as marker:
        result = marker.mark(submission.files)
    if isinstance(result, Unmarked):
        raise OctaveCompatError(result.reason)

    draft = out / "results.next"
    draft.write_bytes(results.marked(result, submission.refused + submission.notes, settings["visibility"]))
    draft.replace(out / "results.json")


if __name__ == "__main__":
    try:
        run(Path(sys.argv[1]))
    except (OctaveCompatError, OSError) as error:
        print(f"Not marked: {error}", file=sys.stderr)  # Gradescope shows this to instructors alone
        sys.exit(2)
