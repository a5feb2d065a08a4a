"""Marking a class of untrusted submissions against one reference."""
