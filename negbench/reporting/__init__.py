"""Tables made from records. Nothing here imports torch."""
