project('sdl2', 'c', version: '2.26.5', default_options: ['warning_level=0', 'werror=false'])
add_project_arguments('-D_GNU_SOURCE', '-Werror=implicit-function-declaration', language: 'c')
install_data('LICENSE.txt', rename: 'sdl2.txt', install_dir: get_option('datadir') / 'licenses/retrace')

assert(host_machine.system() == 'windows', 'this wrap is for Windows; install the library from your system')

# include/SDL_config.h chooses among the files of these folders.
folders = ['.', 'atomic', 'audio', 'audio/dummy', 'audio/wasapi', 'core/windows', 'cpuinfo', 'events', 'file', 'hidapi',
           'joystick', 'joystick/hidapi', 'joystick/virtual', 'joystick/windows', 'libm', 'loadso/windows', 'render',
           'render/direct3d', 'render/software', 'stdlib', 'thread', 'thread/windows', 'timer', 'timer/windows', 'video',
           'video/dummy', 'video/windows', 'video/yuv2rgb']
list_sources = 'import glob, sys; print(*sorted(c for f in sys.argv[1:] for c in glob.glob(f"src/{f}/*.c")))'
sources = run_command(import('python').find_installation(), '-c', list_sources, folders, check: true).stdout().split()

system = []
foreach name : ['gdi32', 'imm32', 'ole32', 'oleaut32', 'setupapi', 'uuid', 'version', 'winmm']
  system += meson.get_compiler('c').find_library(name)
endforeach
# The player needs little of its speed, and this is most of what a Windows build compiles.
library = static_library('SDL2', sources, 'src/thread/generic/SDL_syscond.c', c_args: ['-DDECLSPEC=', '-O1', '-DSDL_dynapi_h_', '-DSDL_DYNAMIC_API=0'],
                         include_directories: ['include', 'src/video/khronos'], dependencies: system,
                         override_options: 'c_std=gnu11')
meson.override_dependency('sdl2', declare_dependency(link_with: library, include_directories: 'include',
                                                     compile_args: ['-DSDL_MAIN_HANDLED', '-DDECLSPEC=']))
