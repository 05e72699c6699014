benches += {'who_wrote': {'sources': files('who_wrote.c'), 'depends': overrun_games}}
