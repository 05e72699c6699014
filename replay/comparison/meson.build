machine_sources += files('findings.c', 'remedies.c', 'wording.c')
