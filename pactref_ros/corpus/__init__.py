"""Readers for annotated dialogues."""
