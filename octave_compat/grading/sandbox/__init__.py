"""Run untrusted code where it can reach nothing but its own inputs. docs/isolation.md has the promises."""

from octave_compat.grading.sandbox._launcher import Sandbox
from octave_compat.grading.sandbox._policy import Limits, describe_isolation

__all__ = ["Limits", "Sandbox", "describe_isolation"]
