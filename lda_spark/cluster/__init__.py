"""The Spark session, shards as RDDs, and Hadoop's file systems."""
