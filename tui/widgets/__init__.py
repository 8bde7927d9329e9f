"""Panels that draw the values they are handed and hold no training state."""
