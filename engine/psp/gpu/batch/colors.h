/* The stages that give each pixel its own colour, and the tests of that colour. */
#ifndef RTR_ENGINE_PSP_GPU_BATCH_COLORS_H
#define RTR_ENGINE_PSP_GPU_BATCH_COLORS_H

#include "engine/psp/gpu/batch/texels.h"

LANES_FUNCTION void interpolate_colors(batch *work)
{
    if (work->has_one_color) {
        lanes color = work->one_color;
        for (size_t i = 0; i < work->count; i++)
            work->colors[i] = color;
        return;
    }
    for (size_t i = 0; i < work->count; i++)
        work->colors[i] = lanes_join(color_at(work->span_of[i], work->steps[i]));
}

/* Multiplying by 255 changes nothing. So replacing a channel, and ignoring the texture's alpha, are modulating with the
 * own or the texel's channel set to that. */
typedef struct modulation {
    int32_t own_ignored, texel_ignored;
} modulation;

LANES_INLINE modulation modulation_of(const ge_shader *shader)
{
    int32_t texel_ignored = shader->uses_texture_alpha ? 0 : ALPHA_BITS;
    return (modulation){shader->texture_function == GE_REPLACE ? ~texel_ignored : 0, texel_ignored};
}

LANES_FUNCTION void modulate(batch *work)
{
    modulation how = modulation_of(work->shader);
    for (size_t i = 0; i < work->count; i++) {
        lanes own = work->colors[i] | how.own_ignored, texel = work->texels[i] | how.texel_ignored;
        work->colors[i] = join_pairs(even_channels(texel) * (even_channels(own) + 1) >> 8,
                                     odd_channels(texel) * (odd_channels(own) + 1) >> 8);
    }
}

LANES_FUNCTION void apply_any_texture(batch *work)
{
    for (size_t i = 0; i < work->count; i++)
        work->colors[i] =
            lanes_join(apply_texture(work->shader, lanes_split(work->colors[i]), lanes_split(work->texels[i])));
}

LANES_INLINE bool modulates(const ge_shader *shader)
{
    return !shader->doubles_texture &&
           (shader->texture_function == GE_MODULATE || shader->texture_function == GE_REPLACE);
}

LANES_INLINE bool shows_texels_as_they_are(const batch *work)
{
    modulation how = modulation_of(work->shader);
    int32_t own = work->has_one_color ? work->one_color[0] : 0;
    bool reads_alpha = work->shader->blends || work->shader->alpha_test.comparison != GE_ALWAYS;
    if (!reads_alpha)
        return modulates(work->shader) && (own | how.own_ignored | ALPHA_BITS) == -1;
    return modulates(work->shader) && !how.texel_ignored && (own | how.own_ignored) == -1;
}

LANES_INLINE void texture_colors(batch *work)
{
    if (shows_texels_as_they_are(work)) {
        sample_texture(work, work->colors);
        return;
    }
    interpolate_colors(work);
    sample_texture(work, work->texels);
    if (modulates(work->shader))
        modulate(work);
    else
        apply_any_texture(work);
}

LANES_FUNCTION void add_speculars(batch *work)
{
    for (size_t i = 0; i < work->count; i++)
        work->colors[i] = lanes_join(add_specular(work->span_of[i], work->steps[i], lanes_split(work->colors[i])));
}

LANES_FUNCTION void add_fog(batch *work)
{
    lanes fog = lanes_of((int32_t)work->shader->fog_color);
    for (size_t i = 0; i < work->count; i++) {
        lanes own = work->colors[i];
        channel_pairs clarity = both_channels(channel_at(work->span_of[i], GE_FOG, work->steps[i]));
        channel_pairs haze = GE_CHANNEL_MAX - clarity;
        channel_pairs even = (even_channels(own) * clarity + even_channels(fog) * haze + GE_CHANNEL_MAX) >> 8;
        channel_pairs odd = (odd_channels(own) * clarity + odd_channels(fog) * haze + GE_CHANNEL_MAX) >> 8;
        work->colors[i] = lanes_select(lanes_of(ALPHA_BITS), own, join_pairs(even, odd));
    }
}

/* Of the colours' bits from `shift` up. */
LANES_FUNCTION void test_colors(batch *work, const ge_test *test, int shift)
{
    interval passing = passing_differences(test->comparison);
    lanes mask = lanes_of(test->mask), reference = lanes_of(test->reference & test->mask);
    for (size_t i = 0, count = work->count; i < count; i++)
        work->alive[i] &= is_within((work->colors[i] >> shift & mask) - reference, passing);
}

LANES_INLINE void color_batch(batch *work)
{
    const ge_shader *shader = work->shader;
    if (shader->features & GE_FEATURE_TEXTURE)
        texture_colors(work);
    else
        interpolate_colors(work);
    if (shader->features & GE_FEATURE_SPECULAR)
        add_speculars(work);
    if (shader->features & GE_FEATURE_FOG)
        add_fog(work);
    if (shader->alpha_test.comparison != GE_ALWAYS)
        test_colors(work, &shader->alpha_test, 24);
    if (shader->color_test.comparison != GE_ALWAYS)
        test_colors(work, &shader->color_test, 0);
}

#endif
