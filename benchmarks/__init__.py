"""Measurements of speed and quality. Each script takes its corpus folder as an argument."""
