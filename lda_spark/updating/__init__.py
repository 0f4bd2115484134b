"""From one model to the next: fading, new words, changes and descent."""
