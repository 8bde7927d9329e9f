"""What a picture holds, in data coordinates. The terminal and matplotlib both draw it."""
