"""The one lexer and parser of MATLAB and Octave source."""
