"""The doc_topics table: each document's weights."""
