"""Scripts that write the icons, the example workflows and the node reference."""
