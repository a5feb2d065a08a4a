from octave_compat.cli import main

main(prog_name="octave-compat")
