"""A step or an ending as words and as cells."""
