"""An autograder for Gradescope: the zip that a release writes, and what runs from it."""
