"""Where the bundled command starts."""

from multiprocessing import freeze_support

from falldamage.cli import main

freeze_support()  # a bundle has only itself to start as a worker, which then never returns from here
main()
