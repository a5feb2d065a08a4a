"""Regular expressions, translated to Python's."""

import re
import warnings

import numpy as np

from octave_compat.values import Value, cell

from ._arrays import option, oriented, outputs
from ._errors import Unsupported
from ._printf import _unescaped
from ._text import _over_cells, _string

_OUTPUTS = ("start", "end", "match", "tokens", "split")


def _compiled(name: str, pattern: Value, options: list[str]) -> re.Pattern[str]:
    def translated(match: re.Match[str]) -> str:
        return {"(?<": "(?P<", r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)"}.get(match[0], match[0])

    source = re.sub(r"\(\?<(?![=!])|\\.", translated, _string(name, pattern))
    flags = re.DOTALL | re.ASCII | (re.IGNORECASE if "ignorecase" in options else 0)
    with warnings.catch_warnings():
        warnings.simplefilter("error", FutureWarning)  # Python only warns of [[:alpha:]], and misreads it
        try:
            return re.compile(source, flags)
        except (re.error, FutureWarning) as problem:
            raise Unsupported(f"{name} with the pattern {pattern!r} ({problem})") from None


def _matches(pattern: re.Pattern[str], text: str, options: list[str]) -> list[re.Match[str]]:
    return [match for match in pattern.finditer(text) if match[0]][: 1 if "once" in options else None]


def _between(text: str, matches: list[re.Match[str]]) -> list[str]:
    edges = [0, *(edge for match in matches for edge in match.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def regexprep(x: Value, pattern: str, replacement: str, *options: str) -> Value:
    """Replace each match; `$1` is the first group. The options are "once" and "ignorecase"."""
    chosen = [option("regexprep", item, ("once", "ignorecase")) for item in options]
    compiled = _compiled("regexprep", pattern, chosen)
    pieces = re.split(r"(?<!\\)\$(\d)", _string("regexprep", replacement))

    def filled(match: re.Match[str]) -> str:
        groups = dict(enumerate((match[0], *match.groups(""))))
        return "".join(groups.get(int(p), "") if k % 2 else _unescaped(p) for k, p in enumerate(pieces))

    def replace(text: str) -> str:
        matches = _matches(compiled, text, chosen)
        return "".join(map(str.__add__, _between(text, matches), [*map(filled, matches), ""]))

    return _over_cells("regexprep", replace, x)


def regexp(text: str, pattern: str, *options: str, nargout: int = 1) -> Value:
    """The outputs named among the options: "start", "end", "match", "tokens" or "split"."""
    chosen = [option("regexp", item, (*_OUTPUTS, "once", "ignorecase")) for item in options]
    matches = _matches(_compiled("regexp", pattern, chosen), _string("regexp", text), chosen)
    wanted = [name for name in chosen if name in _OUTPUTS] or ["start", "end"]
    if "tokens" in wanted and any(None in match.groups() for match in matches):
        raise Unsupported("regexp's tokens where a group takes no part in the match")
    tokens = [cell(list(match.groups())) for match in matches]
    found = {
        "start": oriented(np.array([[match.start() + 1 for match in matches]], dtype=int)),
        "end": oriented(np.array([[match.end() for match in matches]], dtype=int)),
        "match": cell([match[0] for match in matches]),
        "tokens": cell([*tokens]),
        "split": cell([*_between(text, matches)]),
    }
    if "once" in chosen and matches:
        found |= {"match": matches[0][0], "tokens": tokens[0]}
    elif "once" in chosen:
        nothing = np.zeros((0, 0))
        found = {"start": nothing, "end": nothing, "match": "", "tokens": cell([], (0, 0)), "split": text}
    return outputs("regexp", nargout, *(found[name] for name in wanted))
