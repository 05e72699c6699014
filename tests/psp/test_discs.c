#include "engine/psp/devices/sfo.h"
#include "tests/psp/cso.h"
#include "tests/psp/guests.h"
#include "trace/base/file.h"

static void make_iso(const char *program_name)
{
    need_program("genisoimage");
    assert_ok(rtr_folder_make(scratch_path("disc/PSP_GAME/SYSDIR"), &test_error));
    assert_ok(rtr_folder_make(scratch_path("disc/PSP_GAME/USRDIR"), &test_error));
    rtr_buffer description = {0};
    psp_sfo_write(&(psp_sfo_entry){.key = "TITLE", .type = PSP_SFO_TEXT, .value = "Carré", .capacity = 128}, 1,
                  &description);
    scratch_file("disc/PSP_GAME/PARAM.SFO", description.data, description.size);
    rtr_buffer_free(&description);
    scratch_text("disc/PSP_GAME/USRDIR/greeting.txt", "from the disc");
    scratch_text("disc/PSP_GAME/SYSDIR/EBOOT.BIN", "~PSP, and so encrypted");
    psp_guest("square", test_format("disc/PSP_GAME/SYSDIR/%s", program_name));
    cr_assert_eq(run_program("genisoimage", "-iso-level", "4", "-sysid", "PSP GAME", "-o", "game.iso", "disc").status,
                 0);
}

Test(psp_discs, an_iso_and_its_cso_boot_alike)
{
    make_iso("EBOOT.BIN");
    size_t size;
    const char *iso = file_contents(scratch_path("game.iso"), &size);
    rtr_buffer cso = compress_iso((const uint8_t *)iso, size);
    retrace_gives(0, "record", "game.iso", "--frames", "60", "-o", "iso.rtr");
    retrace_gives(0, "record", scratch_file("game.cso", cso.data, cso.size), "--frames", "60", "-o", "cso.rtr");
    cr_assert_str_eq(output_of("iso.rtr"), "disc0:/PSP_GAME/SYSDIR/EBOOT.BIN from the disc\n");
    assert_contains(retrace_gives(0, "diagnose", "cso.rtr").out, "game.cso: Carré");
    retrace_gives(0, "diff", "iso.rtr", "cso.rtr");
    retrace_gives(0, "replay", "cso.rtr", "--at", "30");

    scratch_file("cut.cso", cso.data, cso.size / 8);
    assert_contains(retrace_gives(2, "record", "cut.cso", "--frames", "1", "-o", "cut.rtr").err, "cut.cso: ");
    rtr_buffer_free(&cso);
}

Test(psp_discs, a_plain_boot_bin_stands_in_for_an_encrypted_eboot)
{
    make_iso("BOOT.BIN");
    retrace_gives(0, "record", "game.iso", "--frames", "60", "-o", "run.rtr");
    assert_contains(output_of("run.rtr"), "from the disc");
}

Test(psp_discs, a_name_longer_than_its_record_is_damage)
{
    make_iso("EBOOT.BIN");
    size_t size;
    char *iso = (char *)file_contents(scratch_path("game.iso"), &size);
    char *name = memmem(iso, size, "\11EBOOT.BIN", strlen("\11EBOOT.BIN"));
    cr_assert_not_null(name);
    *name = (char)200;
    assert_contains(retrace_gives(2, "record", scratch_file("bad.iso", iso, size), "-o", "run.rtr").err,
                    test_format("bad.iso: the folder in sector %td is damaged", (name - iso) / 2048));
}

Test(psp_discs, an_encrypted_disc_is_refused)
{
    make_iso("OTHER.BIN");
    assert_contains(retrace_gives(2, "record", "game.iso", "--frames", "1", "-o", "run.rtr").err,
                    "EBOOT.BIN is encrypted");
}
