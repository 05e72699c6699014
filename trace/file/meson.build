library_sources += files('rtr_file.c', 'salvage.c')
