"""Tune the pair classifier on ontologies and decisions. Only `network` and `trainer` need torch."""
