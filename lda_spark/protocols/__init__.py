"""What the steps need from an engine."""
