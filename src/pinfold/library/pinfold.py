"""What scripts import from pinfold itself. `ref` and `Ref` are in `runtime/references.py`."""
