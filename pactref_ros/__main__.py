import sys

from pactref_ros.cli.main import main

sys.exit(main())
