"""Run as a script: writes matplotlib's list of fonts into a folder.

It keeps only matplotlib's own, which every computer has and a confined program may read.
"""

import os
import sys
from importlib import import_module

if __name__ == "__main__":
    del sys.path[0]
    fonts = import_module("matplotlib.font_manager")
    manager, own = fonts.fontManager, import_module("matplotlib").get_data_path()
    for listed in (manager.ttflist, manager.afmlist):
        listed[:] = [font for font in listed if font.fname.startswith(own)]
    fonts.json_dump(manager, os.path.join(sys.argv[1], f"fontlist-v{manager.__version__}.json"))
