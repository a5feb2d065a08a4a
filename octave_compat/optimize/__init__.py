"""Minimisation with Octave's options, outputs and numbers."""
