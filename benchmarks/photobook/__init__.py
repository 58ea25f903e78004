"""PhotoBook: a game in which two people tell six similar photographs apart."""
