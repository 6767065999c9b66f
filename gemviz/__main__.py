"""Makes `python -m gemviz` the same as `gemviz`."""

import sys

from gemviz.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
