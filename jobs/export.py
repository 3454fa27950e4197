"""Write one table of the last run to a file or a database.

spark-submit jobs/export.py STUDY TABLE --to TARGET [--name NAME]
"""

import sys

from tercet.cli.main import main

main(["export", *sys.argv[1:]])
