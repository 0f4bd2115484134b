"""Questions put to scored documents: trends, differences, and the documents themselves."""
