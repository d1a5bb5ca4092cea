# Sources for targets of other directories: a parent's, and one that CMake has already left.
kiln_add_sources(app for_parent.c)
kiln_add_sources(plugin for_sibling.c)
