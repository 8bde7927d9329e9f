"""Perceptron learning with no user interface: no Textual, no Rich, no printing."""
