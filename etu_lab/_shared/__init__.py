"""Plumbing that knows nothing of metrics: checks on inputs, batches and safe saving."""
