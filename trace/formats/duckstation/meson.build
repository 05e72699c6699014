library_sources += files('captures.c', 'regtest.c')
