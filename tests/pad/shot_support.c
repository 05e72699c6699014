#include "tests/pad/shot_support.h"

#include "trace/base/picture.h"

#include <stdlib.h>

rtr_buffer shade_png(uint8_t shade)
{
    uint8_t rgb[SHADE_WIDTH * SHADE_HEIGHT * 3];
    memset(rgb, shade, sizeof rgb);
    rtr_buffer png = {0};
    assert_ok(rtr_image_to_png(&(rtr_image){rgb, SHADE_WIDTH, SHADE_HEIGHT}, &png, &test_error));
    return png;
}

uint8_t shade_of(const char *name)
{
    size_t size;
    const char *png = file_contents(scratch_path(name), &size);
    rtr_image image;
    assert_ok(rtr_image_from_png(png, size, &image, &test_error));
    uint8_t shade = image.rgb[0];
    free(image.rgb);
    return shade;
}

json_t *manifest_entry(const char *folder, const char *label)
{
    json_t *manifest = parse_json(file_contents(scratch_path(test_format("%s/manifest.json", folder)), NULL));
    size_t i;
    json_t *entry;
    json_array_foreach(json_object_get(manifest, "shots"), i, entry)
    {
        if (strcmp(json_string_value(json_object_get(entry, "label")), label) == 0)
            return entry;
    }
    return NULL;
}
