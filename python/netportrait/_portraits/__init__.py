"""Portraits and their comparison."""
