"""The command line. One module for each command: parse, call, print."""
