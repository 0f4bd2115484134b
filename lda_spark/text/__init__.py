"""Arrow text to tokens."""
