"""The engine of Arrow and threads. What outgrows it goes to Spark."""
