benches += {'ps1': {'sources': files('bare_core.c', 'record_cost.c'), 'depends': get_variable('ps1_guests', [])}}
