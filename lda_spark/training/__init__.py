"""The training loop and its schedule, over an interface to the shards."""
