#include "tests/cheevos/scenario.h"

#include "trace/base/file.h"

void write_scenario(void)
{
    assert_ok(rtr_folder_make(scratch_path("boss"), &test_error));
    scratch_text("boss/recording.txt", "frame,0x0010:u8,0x0012:u16\n100,0x0010=0,0x0012=500\n110,0x0010=1\n"
                                       "120,0x0012=600\n130,0x0012=700\n140,0x0010=2\n150\n");
    scratch_text("boss/meta.json", "{\"name\": \"boss\", \"markers\": {\"fight\": 110, \"won\": 140}}\n");
    scratch_text("7-User.txt", "1.0\nA game\n"
                               "1:\"0xH10>0_T:0xH10=2\":Victory:Win the fight\n"
                               "2:\"M:0x 12>d0x 12.5._R:0xH10=0\":Streak:Score five times\n"
                               "3:\"0xH10=1.15.\":Patience:Fight for 15 frames\n"
                               "L9:\"0xH10=1\":\"0xH10=0\":\"0xH10=2\":\"M:0x 12\":SCORE:High score:Best:0\n");
    scratch_text("7-Rich.txt", "Lookup:Mode\n0=Idle\n1=Fighting\n*=Done\n\nDisplay:\n@Mode(0xH10), @Number(0x 12)\n");
    scratch_text("7-Notes.json", "[{\"Address\": \"0x000010\", \"Note\": \"[8-bit] Game mode\"}]");
}
