"""The window: a plain Qt widget, the data behind it, and the rqt plugin around it."""
