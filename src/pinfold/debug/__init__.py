"""Explaining a script that has failed: its frames, its values, and the reports made from them."""
