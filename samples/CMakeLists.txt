# The samples.
