benches += {'ps1': {'sources': files('record_cost.c'), 'depends': get_variable('ps1_guests', [])}}
