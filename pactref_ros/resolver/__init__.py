"""Which piece the words mean, and what feedback teaches."""
