"""Compiled kernels and random streams: arrays in, arrays out."""
