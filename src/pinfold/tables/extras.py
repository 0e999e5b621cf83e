"""The packages that only tables need."""

from importlib.util import find_spec


def require(package: str) -> None:
    if find_spec(package) is None:
        message = f"mapping a table needs {package}; install it with: pip install 'pinfold[tables]'"
        raise ModuleNotFoundError(message, name=package)
