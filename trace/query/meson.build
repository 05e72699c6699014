library_sources += files('event_text.c', 'history.c', 'parse.c', 'poke.c', 'scalar.c', 'search.c', 'summary.c', 'value.c')
library_sources += files('bus.c', 'chain_text.c', 'follow.c', 'names.c', 'notation.c', 'pointer_search.c')
library_sources += files('search_report.c')
library_sources += files('costs.c', 'range_list.c')
