"""How good a model is: its scores, its diagnostics and the choice among models."""
