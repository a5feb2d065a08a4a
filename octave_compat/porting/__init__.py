"""The checked `port` command: translate `.m` files, and compare each result with its original in Octave.

    port(source, out) -> PortReport    the whole job: `api`
    Checker(source, folder)            the checks alone, which the generated pytest file repeats

`project` reads the files and says which may be run, and `planning` what each is checked on. `functions`
checks what a function returns, through `verification`. `runs` and `child` run a file in each language, and
`effects` compares the variables, the printed text and the plots. `writing` fills the output folder.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
