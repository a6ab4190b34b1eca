"""Engine configs, engine scripts and metrics sheets."""
