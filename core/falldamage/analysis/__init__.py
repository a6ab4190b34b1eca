"""Questions about a preset: problems, metrics, named drops and the solver."""
