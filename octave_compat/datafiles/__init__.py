"""Data files: tables of numbers in text, MATLAB's `.mat` files and Octave's own text format."""

from octave_compat.datafiles._load import load

__all__ = ["load"]
