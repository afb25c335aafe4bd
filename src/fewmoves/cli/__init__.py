"""The command line. Only this package prints or picks an exit status."""
