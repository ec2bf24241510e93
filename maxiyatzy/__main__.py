import sys

from maxiyatzy.cli import main

sys.exit(main())
