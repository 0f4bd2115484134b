"""The entry for spark-submit. It takes the arguments of `lda-spark`."""

import sys

from lda_spark.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
