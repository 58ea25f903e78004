"""A rendered table and a scripted speaker, for the demo and the tests."""
