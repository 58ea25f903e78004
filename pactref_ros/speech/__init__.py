"""Audio sources and the Vosk recogniser."""
