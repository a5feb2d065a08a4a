"""Root runs the probes once more as an ordinary user, for whom the sandbox has no other user to change to."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from octave_compat.grading.sandbox import _users

HERE = Path(__file__).parent
ORDINARY = {"user": 54321, "group": 54321, "extra_groups": []}


def usable_python(environment):
    """Ours, or the system's of the same version where ours is in /root."""
    system = shutil.which("python{}.{}".format(*sys.version_info), path=os.defpath)
    for python in filter(None, (sys.executable, system)):
        try:
            command = [python, "-c", "import pytest, octave_compat.errors"]
            if (
                subprocess.run(command, env=environment, cwd="/", capture_output=True, **ORDINARY).returncode
                == 0
            ):
                return python
        except PermissionError:
            continue
    pytest.skip("no Python here that an ordinary user can run this checkout with")


@pytest.mark.skipif(not _users.can_change(), reason="the other tests already run as an ordinary user")
def test_the_promises_hold_for_an_ordinary_user():
    path = [str(HERE.parents[1]), *(entry for entry in sys.path if entry.endswith("-packages"))]
    environment = {
        "PATH": os.defpath,
        "PYTHONPATH": os.pathsep.join(path),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    wanted = "landlock and not landlock-1 or killed or dead_zygote"
    if not shutil.which("octave-cli", path=os.defpath):
        wanted = f"({wanted}) and not octave_probes"
    command = [usable_python(environment), "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", wanted, HERE]
    done = subprocess.run(command, env=environment, cwd=HERE, capture_output=True, text=True, **ORDINARY)
    assert done.returncode == 0, done.stdout + done.stderr
