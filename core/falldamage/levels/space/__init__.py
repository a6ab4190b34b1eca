"""Ledges in 3D, found on a grid of spans that says where the whole body fits."""
