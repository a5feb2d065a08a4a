"""What stands in for some builtins while the user's code runs: plots, clocks, and calls that leave the folder."""

import re
from functools import cache
from pathlib import Path

from octave_compat.octave.program import GRAPHICS, Program

# Their arguments are compared: they put numbers or words in a plot.
_PAIRED = ("plot", "semilogx", "semilogy", "loglog", "scatter", "stem", "stairs", "errorbar", "fill")
DRAWING = (
    *_PAIRED,
    *(
        "plot3",
        "scatter3",
        "bar",
        "line",
        "contour",
        "contourf",
        "surf",
        "mesh",
        "imagesc",
        "hist",
        "histogram",
    ),
    *("fplot", "text", "xlabel", "ylabel", "zlabel", "title", "legend"),
)
CLOCKS = ("tic", "toc", "cputime")  # in both languages, these give 1 and print nothing
PLOT_HANDLE = -7.0625e77  # what a plotting call returns in Octave, where nothing is drawn
OUTSIDE = {
    name: what
    for what, names in {
        "runs other programs": "system unix dos shell_cmd popen popen2 exec fork perl python pkg javaMethod javaObject",
        "uses the network": "urlread urlwrite webread webwrite websave web ftp sendmail tcpclient",
        "changes files or folders": "cd chdir delete unlink rmdir rename movefile copyfile",
    }.items()
    for name in names.split()
}


@cache
def own_files() -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in (Path(__file__).parent / "m").glob("*.m")}


def stand_ins(program: Program, watched: bool) -> dict[str, bytes]:
    """The files to put beside a program. If it is `watched`, its plots are kept and its clocks stand still."""
    bodies = dict.fromkeys([*GRAPHICS, *DRAWING], f"varargout = num2cell(repmat({PLOT_HANDLE}, 1, nargout));")
    bodies["ishold"] = "varargout = {false};"
    bodies |= {name: f"octave_compat_paired('{name}', varargin); {bodies[name]}" for name in _PAIRED}
    if watched:
        bodies |= {name: f"octave_compat_log('draw', '{name}', varargin); {bodies[name]}" for name in DRAWING}
        bodies |= dict.fromkeys(CLOCKS, "varargout = num2cell(ones(1, nargout));")
    if any(re.search(r"=\s*hist\b", text) for text in program.files.values()):
        del bodies["hist"]  # its counts are wanted
    bodies = {name: body for name, body in bodies.items() if name in program.words}
    # These are there even if unnamed, for a call that is put together as the code runs.
    bodies |= {
        name: f"error('octave_compat:{name}', 'calls {name}, which {what}');"
        for name, what in OUTSIDE.items()
    }
    files = {
        f"{name}.m": f"function varargout = {name}(varargin)\n  {body}\nend\n"
        for name, body in bodies.items()
    }
    return {name: text.encode() for name, text in (files | own_files()).items()}
