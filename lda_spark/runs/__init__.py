"""What several workflows share: opening inputs and outputs, fitting and finishing."""
