"""Numerics of graph machines: node functions, exact gradients, optimisers and leverages."""
