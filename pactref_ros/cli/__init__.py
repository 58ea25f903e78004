"""The pactref command: one module a subcommand."""
