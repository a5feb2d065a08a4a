"""The builtins that are watched or replaced, in the same way in both languages, during a run."""

# Their arguments are compared: they put numbers or words in a plot.
DRAWING = """plot plot3 semilogx semilogy loglog scatter scatter3 bar stem stairs errorbar fill line contour contourf
    surf mesh imagesc hist histogram fplot text xlabel ylabel zlabel title legend""".split()  # noqa: SIM905

# These give 1, and print nothing.
CLOCKS = ("tic", "toc", "cputime")
