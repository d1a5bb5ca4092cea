# kiln_add_sources
