"""The KNIME extension. Only `adapter` imports KNIME: the nodes are plain Python on Arrow tables."""
