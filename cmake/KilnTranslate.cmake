# Script behind kiln_add_sources
