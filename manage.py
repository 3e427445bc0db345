#!/usr/bin/env python3
from mutirao.cli import main

if __name__ == "__main__":
    main()
