"""Is a port the same function as its `.m` original?

    Reference(session, function, inputs, rules)   the original in Octave; makes cases and their answers
    Key                                           cases, expected outputs and tolerances; plain data
    Port(files, launcher)                         the code under test, in child processes of its own
    judge(key, port) -> Verdict                   needs no reference and, for Python, no Octave
    verify(reference, port) -> Report             the same with the reference at hand: more cases, and shrinking

`noise` and `shake` tell rounding from a fault, `trial` finds a port's layout, and `diagnose` names the cause.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
