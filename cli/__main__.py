"""`python -m cli` is the same as `gaia-agent`."""

import sys

from cli.main import main

sys.exit(main())
