"""Words, disfluencies, mentions and replies. Each language is a data file."""
