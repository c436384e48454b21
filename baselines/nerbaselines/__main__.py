import sys

from nerbaselines.cli import main

sys.exit(main())
