"""Starter files: a function's signature and help text, with none of its body."""

import keyword
import re
import textwrap
from itertools import groupby

from octave_compat.octave import MFunction
from octave_compat.octave.outline import outline

_SHORTEST_SECRET = 8  # characters; `end` or `J = 0` gives nothing away


def public_help(function: MFunction) -> tuple[str, int]:
    """The help text less each line that repeats a line of the code, and how many those were."""
    secrets = {line for text in function.program.files.values() for line in _code_lines(text)}
    lines = function.help.splitlines()
    kept = [line for line in lines if not any(secret in _squeezed(line) for secret in secrets)]
    return "\n".join(kept), len(lines) - len(kept)


def _code_lines(text: str) -> list[str]:
    code = [token for token in outline(text).tokens if token.kind != "COMMENT"]
    lines = [[token.text for token in tokens] for _, tokens in groupby(code, lambda token: token.line)]
    assignments = [_squeezed("".join(line)) for line in lines if "=" in line and "function" not in line]
    return [line for line in assignments if len(line) >= _SHORTEST_SECRET]


def _squeezed(text: str) -> str:
    return re.sub(r"[\s;]", "", text)


def in_octave(function: MFunction, help_text: str) -> str:
    outputs = ", ".join(function.outputs)
    result = outputs if len(function.outputs) == 1 else f"[{outputs}]"
    lines = [
        f"function {result} = {function.name}({', '.join(function.parameters)})",
        *(f"  % {line}".rstrip() for line in help_text.splitlines()),
        "",
        f"  error('{function.name} is not written yet');",
        "end",
    ]
    return "\n".join([*lines, ""])


def in_python(function: MFunction, help_text: str, required: int) -> str:
    """The cases fill only the first `required` parameters."""
    parameters = [
        "*varargin" if name == "varargin" else python_name(name) + "=None" * (position >= required)
        for position, name in enumerate(function.parameters)
    ]
    text = f"{help_text}\n\nReturns {', '.join(function.outputs)}.".strip()
    quoted = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return (
        "import numpy as np\n\n\n"
        f"def {python_name(function.name)}({', '.join(parameters)}):\n"
        + textwrap.indent(f'"""{quoted}\n"""\n', "    ")
        + f'    raise NotImplementedError("{function.name} is not written yet")\n'
    )


def python_name(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name
