"""Merging, dropping and splitting a finished model's topics."""
