"""Where the work runs: on this process's threads, or on Spark."""
