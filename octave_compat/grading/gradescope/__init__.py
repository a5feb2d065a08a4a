"""A Gradescope autograder. `archive` makes the zip on the instructor's machine, and `run` marks in the container."""
