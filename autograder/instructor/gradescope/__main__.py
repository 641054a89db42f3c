"""What `run_autograder` starts. A fault of ours leaves no results, which Gradescope reports."""

import sys
from pathlib import Path

from ...errors import EpipoleError
from ..lean_nbgrader import skip_unused_imports

if __name__ == "__main__":
    skip_unused_imports()
    from .running import run

    try:
        run(Path(sys.argv[1]))
    except EpipoleError as error:
        sys.exit(f"epipole: nothing was graded. {error}")
