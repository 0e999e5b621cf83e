"""Whole-program type inference. It never refuses a program, and never changes a result."""
