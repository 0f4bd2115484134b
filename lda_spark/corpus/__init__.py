"""From a source to documents, tokens and a vocabulary, on Spark."""
