# A project of its own. It takes an installed retrace, or else a copy in subprojects/retrace.
project('toy', 'c')
executable('toy', 'toy.c', dependencies: dependency('retrace', fallback: 'retrace'))
