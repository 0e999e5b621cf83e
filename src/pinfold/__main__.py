"""`python -m pinfold`."""

import sys

from pinfold.cli import main

if __name__ == "__main__":
    sys.exit(main())
