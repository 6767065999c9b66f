"""The bundle's entry point. Its workers and its reader of Parquet start here too."""

import multiprocessing
import sys

from gemviz.cli.main import main
from gemviz.files.tables import parquet_unpacking

if __name__ == "__main__":
    # In a worker, this does the work and never returns.
    multiprocessing.freeze_support()
    if sys.argv[1:2] == [parquet_unpacking.BUNDLE_FLAG]:
        parquet_unpacking.convert(int(sys.argv[2]), int(sys.argv[3]))
    else:
        sys.exit(main())
