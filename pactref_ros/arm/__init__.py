"""Motion, its safety rules, and the gantries that carry it out."""
