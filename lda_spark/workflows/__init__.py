"""One short script per job, over the layers below."""
