"""`explore`: the page of `report`, with a server on this machine as its source of data."""
