"""Register the last run's tables in the cluster's catalog.

spark-submit jobs/register.py STUDY --database NAME [--pinned]
"""

import sys

from tercet.cli.main import main

main(["register", *sys.argv[1:]])
