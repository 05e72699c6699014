machine_sources += files('bookmarks.c', 'search.c', 'timeline.c', 'traps.c')
