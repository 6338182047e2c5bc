import sys

from lnnlib.cli import main

sys.exit(main())
