"""The built-in datasets: their manifests, downloads and readers."""
