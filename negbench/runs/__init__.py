"""Names, configs, records and the run store. Nothing here imports torch."""
