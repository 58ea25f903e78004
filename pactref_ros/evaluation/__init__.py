"""Protocols, scores and reports."""
