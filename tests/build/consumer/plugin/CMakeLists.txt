# A shared library, whose standard comes from a compile feature.
add_library(plugin SHARED)
set_target_properties(plugin PROPERTIES C_STANDARD 99)
target_compile_features(plugin PRIVATE c_std_11)
kiln_add_sources(plugin plugin.c)
