"""The engine for lakes, on a classic session or through Spark Connect."""
