"""One profile for each form of a vendor's API."""
