"""Figures on web pages: the MkDocs plugin, its theme, the player and the live figure."""

import sys

from evoreel.startup import spare_collector

# The `mkdocs` command is a build and nothing else. This is not left to the plugin, as much of the
# gain is in importing it. A build that finds all in the cache stays below this many objects.
if "mkdocs.__main__" in sys.modules:
    spare_collector(500_000)
