"""Readers of files, which all engines share."""
