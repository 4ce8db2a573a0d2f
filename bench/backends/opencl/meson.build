# The driver's own calls are the only peers.
