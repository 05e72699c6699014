library_sources += files('edit.c', 'file_sink.c', 'rtr_file.c', 'salvage.c')
