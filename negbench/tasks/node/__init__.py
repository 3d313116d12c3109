"""Node classification after contrastive learning."""
