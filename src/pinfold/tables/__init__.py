"""Running a script's function over the rows of Arrow tables. `mapping.py` shows the order of the work."""
