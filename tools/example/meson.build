# A project of its own. It takes an installed retrace, or else a copy in subprojects/retrace.
project('toy', 'c')
executable('toy', 'toy.c', dependencies: dependency('retrace', fallback: 'retrace'))
executable('bus', 'cpu/bus.c', 'cpu/cpu.c', dependencies: dependency('retrace', fallback: 'retrace'))
executable('harness', 'cpu/harness.c', 'cpu/cpu.c')
