"""The files of `pinfold map`. Each format has a module with a `Source` and a `Sink`, which `jobs.py` joins."""
