"""Logistic and linear regression as the coursework writes them, accurate where the formulas saturate."""
