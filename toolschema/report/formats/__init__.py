"""One module for each output format of `toolschema report`."""
