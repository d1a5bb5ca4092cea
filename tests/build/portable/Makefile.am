bin_PROGRAMS = app
app_SOURCES = main.c scale.c plain.c
