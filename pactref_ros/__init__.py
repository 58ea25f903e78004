"""Pick the puzzle piece that a person means, and learn what they call it."""

__version__ = "0.1.0"
