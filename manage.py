#!/usr/bin/env python
from nerboard.cli import main

if __name__ == "__main__":
    main()
