"""Mutation testing of the checks: `python -m benchmarks.mutants --help`."""
