"""Damage against fall height."""
