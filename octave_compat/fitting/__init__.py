"""The engine of `octave-compat fit`: logistic regression on a data file."""
