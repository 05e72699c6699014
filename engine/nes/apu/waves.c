/* The five voices' waves. One that can be heard is followed from step to step; a silent one is moved on at once. */
#include "engine/nes/apu/parts.h"

enum { PULSE_STEPS = 8, TRIANGLE_STEPS = 32, NOISE_BITS = 15, SHORT_NOISE = 0x80, SILENT = 1 << 30 };

/* A triangle of a shorter period is too high to hear, and comes out as its middle. */
enum { SHORTEST_TRIANGLE = 2, TRIANGLE_MIDDLE = 7 };

/* A bit for each step that is high (wiki, "APU Pulse"). */
static const uint8_t duties[4] = {0x02, 0x06, 0x1e, 0xf9};

/* In cycles, for NTSC and PAL (wiki, "APU Noise"). */
static const uint16_t noise_periods[2][16] = {
    {4, 8, 16, 32, 64, 96, 128, 160, 202, 254, 380, 508, 762, 1016, 2034, 4068},
    {4, 8, 14, 30, 60, 88, 118, 148, 188, 236, 354, 472, 708, 944, 1890, 3778},
};

typedef struct wave {
    unsigned next; /* cycles from the start of the run to its next step, or SILENT */
    unsigned period;
    unsigned volume;
} wave;

/* Moves a silent wave's timer on, and returns how many steps it took. */
static unsigned skip(nes_channel *channel, wave *silent, unsigned cycle_count)
{
    silent->next = SILENT;
    unsigned steps = channel->timer > cycle_count ? 0 : (cycle_count - channel->timer) / silent->period + 1;
    channel->timer = (uint16_t)(channel->timer + steps * silent->period - cycle_count);
    return steps;
}

static void keep_timer(nes_channel *channel, const wave *followed, unsigned cycle_count)
{
    if (followed->next != SILENT)
        channel->timer = (uint16_t)(followed->next - cycle_count);
}

static bool takes_step(wave *followed, unsigned time)
{
    if (followed->next != time)
        return false;
    followed->next += followed->period;
    return true;
}

static void run_pulses(nes_console *nes, unsigned cycle_count)
{
    nes_apu *apu = &nes->apu;
    wave waves[2];
    for (nes_voice voice = NES_PULSE_1; voice <= NES_PULSE_2; voice++) {
        nes_channel *channel = &apu->channels[voice];
        waves[voice] = (wave){channel->timer, 2 * (channel->period + 1U), nes_volume_of(apu, voice)};
        if (!waves[voice].volume)
            channel->step = (uint8_t)((channel->step + skip(channel, &waves[voice], cycle_count)) % PULSE_STEPS);
    }
    for (unsigned time = 0; time <= cycle_count; time = RTR_MIN(waves[0].next, waves[1].next)) {
        unsigned sum = 0;
        for (nes_voice voice = NES_PULSE_1; voice <= NES_PULSE_2; voice++) {
            nes_channel *channel = &apu->channels[voice];
            channel->step = (uint8_t)((channel->step + takes_step(&waves[voice], time)) % PULSE_STEPS);
            if (duties[register_of(apu, voice, VOLUME) >> 6] >> channel->step & 1)
                sum += waves[voice].volume;
        }
        set_level(nes, PULSE_PIN, apu->cycle + time, nes->mixer.pulse_levels[sum]);
    }
    keep_timer(&apu->channels[NES_PULSE_1], &waves[NES_PULSE_1], cycle_count);
    keep_timer(&apu->channels[NES_PULSE_2], &waves[NES_PULSE_2], cycle_count);
}

/* Several steps can be taken together, as long as none of them needs a bit that another brings in. */
static inline unsigned shift_noise(unsigned bits, unsigned tap, unsigned steps)
{
    unsigned feedback = (bits ^ bits >> tap) & ((1U << steps) - 1);
    return bits >> steps | feedback << (NOISE_BITS - steps);
}

static unsigned noise_tap(const nes_apu *apu)
{
    return register_of(apu, NES_NOISE, PERIOD) & SHORT_NOISE ? 6 : 1;
}

static wave start_noise(nes_console *nes, unsigned cycle_count)
{
    nes_apu *apu = &nes->apu;
    nes_channel *channel = &apu->channels[NES_NOISE];
    unsigned period = noise_periods[nes->setup.tv == NES_PAL][register_of(apu, NES_NOISE, PERIOD) & 0x0f];
    wave noise = {channel->timer, period, nes_volume_of(apu, NES_NOISE)};
    if (noise.volume)
        return noise;
    unsigned tap = noise_tap(apu);
    unsigned bits = apu->noise;
    unsigned left = skip(channel, &noise, cycle_count);
    for (; left > NOISE_BITS - tap; left -= NOISE_BITS - tap)
        bits = shift_noise(bits, tap, NOISE_BITS - tap);
    apu->noise = (uint16_t)shift_noise(bits, tap, left);
    return noise;
}

static unsigned triangle_level(unsigned step)
{
    return step < TRIANGLE_STEPS / 2 ? TRIANGLE_STEPS / 2 - 1 - step : step - TRIANGLE_STEPS / 2;
}

/* A triangle that is stopped holds its level, which is kept as its volume. */
static wave start_triangle(nes_channel *channel, unsigned cycle_count)
{
    wave triangle = {channel->timer, channel->period + 1U, triangle_level(channel->step)};
    bool runs = channel->length && channel->decay;
    if (runs && channel->period >= SHORTEST_TRIANGLE)
        return triangle;
    unsigned steps = skip(channel, &triangle, cycle_count);
    if (runs) {
        channel->step = (uint8_t)((channel->step + steps) % TRIANGLE_STEPS);
        triangle.volume = TRIANGLE_MIDDLE;
    }
    return triangle;
}

static void run_others(nes_console *nes, unsigned cycle_count)
{
    nes_apu *apu = &nes->apu;
    nes_channel *channels = apu->channels;
    wave triangle = start_triangle(&channels[NES_TRIANGLE], cycle_count);
    wave noise = start_noise(nes, cycle_count);
    wave dmc = {.next = channels[NES_DMC].timer, .period = nes_dmc_period(nes)};
    unsigned tap = noise_tap(apu);
    for (unsigned time = 0; time <= cycle_count; time = RTR_MIN(RTR_MIN(triangle.next, noise.next), dmc.next)) {
        if (takes_step(&triangle, time)) {
            channels[NES_TRIANGLE].step = (channels[NES_TRIANGLE].step + 1U) % TRIANGLE_STEPS;
            triangle.volume = triangle_level(channels[NES_TRIANGLE].step);
        }
        if (takes_step(&noise, time))
            apu->noise = (uint16_t)shift_noise(apu->noise, tap, 1);
        if (takes_step(&dmc, time))
            nes_dmc_step(apu, apu->cycle + time);
        unsigned sum = 3 * triangle.volume + (apu->noise & 1 ? 0 : 2 * noise.volume) + apu->dmc.level;
        set_level(nes, OTHER_PIN, apu->cycle + time, nes->mixer.other_levels[sum]);
    }
    keep_timer(&channels[NES_TRIANGLE], &triangle, cycle_count);
    keep_timer(&channels[NES_NOISE], &noise, cycle_count);
    keep_timer(&channels[NES_DMC], &dmc, cycle_count);
}

void nes_run_waves(nes_console *nes, unsigned cycle_count)
{
    run_pulses(nes, cycle_count);
    run_others(nes, cycle_count);
}
