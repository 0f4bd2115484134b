"""Every setting, declared once with its default, limits and help."""
