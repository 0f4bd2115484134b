"""Output folders and snapshots, over a small file interface."""
