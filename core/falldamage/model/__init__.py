"""Frozen, validated components and the Preset that holds them."""
