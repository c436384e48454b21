"""From the labels that a file writes, as tags or as spans, to the entities that a scheme scores."""
