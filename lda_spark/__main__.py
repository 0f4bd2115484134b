import sys

from lda_spark.cli.main import main

sys.exit(main())
