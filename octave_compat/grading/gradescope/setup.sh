#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. The image's own Python and Octave are too old, so both
# come from conda-forge. They go under /opt because student code runs as a user who cannot enter /root.
set -euo pipefail
umask 022
export PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1

source=/autograder/source
home=/opt/octave-compat
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod o-rwx "$source"

if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates python3-pip
fi

python3 -m pip install --only-binary :all: --target "$scratch/tools" py-rattler
PYTHONPATH="$scratch/tools" python3 - "$home/python" "$scratch" <<'END'
import asyncio, os, pathlib, sys
import rattler

async def install(prefix, cache):
    packages = await rattler.solve(
        ["conda-forge"],
        ["python @PYTHON@.*", "pip"],
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, cache_dir=cache / "packages", show_progress=False)

asyncio.run(install(*map(pathlib.Path, sys.argv[1:])))
os._exit(0)  # now and then, rattler's threads abort an interpreter that is shutting down
END

"$home/python/bin/python" -m pip install --no-warn-script-location "$source"/*.whl -r "$source/requirements.txt"

# A second try goes on from where the first one stopped.
export XDG_CACHE_HOME=/opt
"$home/python/bin/octave-compat" install-octave || "$home/python/bin/octave-compat" install-octave

# Fail now, and not at the first submission.
OCTAVE_EXECUTABLE="$home/octave/bin/octave-cli" "$home/python/bin/octave-compat" doctor
