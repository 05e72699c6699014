is_big = host_machine.endian() == 'big'
foreach name : ['pack_template.h', 'sysdep.h']
  configure_file(input: '../../cmake' / name + '.in', output: name,
                 configuration: {'MSGPACK_ENDIAN_BIG_BYTE': is_big.to_int(),
                                 'MSGPACK_ENDIAN_LITTLE_BYTE': (not is_big).to_int()})
endforeach
