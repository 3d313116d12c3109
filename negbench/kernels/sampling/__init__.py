"""Drawing and choosing negatives."""
