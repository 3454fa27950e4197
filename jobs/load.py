"""Read and clean the source files.

spark-submit jobs/load.py STUDY
"""

import sys

from tercet.cli.main import main

main(["run", *sys.argv[1:], "--until", "load"])
