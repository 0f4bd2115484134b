"""The trained model, its priors and its scores."""
