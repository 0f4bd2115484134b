"""Flat arrays, keyed hashes and portable arithmetic. Nothing here is compiled."""
