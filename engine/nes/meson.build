machine_sources += files(
  'bus.c', 'cartridge.c', 'cpu.c', 'cpu_step.c', 'debug.c', 'dma.c', 'header.c', 'machine.c', 'pads.c', 'recording.c',
  'regions.c', 'savestate.c', 'schedule.c', 'setup.c',
  'apu/apu.c', 'apu/dmc.c', 'apu/envelopes.c', 'apu/mixer.c', 'apu/waves.c',
  'mappers/action53.c', 'mappers/camerica.c', 'mappers/discrete.c', 'mappers/fme7.c', 'mappers/mmc1.c',
  'mappers/mmc2.c', 'mappers/mmc3.c', 'mappers/nina001.c', 'mappers/table.c', 'mappers/unrom512.c',
  'ppu/clock.c', 'ppu/colors.c', 'ppu/dots.c', 'ppu/registers.c', 'ppu/spans.c')
