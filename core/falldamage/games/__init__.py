"""The classic games: a few motions and a few damage rules, composed."""
