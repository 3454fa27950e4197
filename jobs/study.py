"""Every stage of a study that is out of date, whatever its method.

spark-submit jobs/study.py STUDY [--until STAGE]
"""

import sys

from tercet.cli.main import main

main(["run", *sys.argv[1:]])
