"""What every layer uses: parts and their registry, settings and files. No torch."""
