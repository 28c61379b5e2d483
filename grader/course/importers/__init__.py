"""Reads other tools' exercises into the model."""
