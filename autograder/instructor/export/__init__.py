"""`epipole export`: the grades as a table of our own, or in the instructor's gradebook."""

from .command import export

__all__ = ["export"]
