"""From bytes to fields of text, one module a format. No field has a meaning here."""
