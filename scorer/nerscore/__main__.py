import sys

from nerscore.cli import main

sys.exit(main())
