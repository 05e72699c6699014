#include "sound.h"

#include "console.h"

#define FRAMES_PER_BEAT 14
#define LONGEST_NOTE 0x08
#define FADING_SQUARE 0x80
#define NO_SWEEP 0x08
#define RISING_SWEEP 0xab

enum { C4, D4, E4, G4, A4, C5, D5, E5, G5, A5, REST };

/* 1789773 Hz / (16 * pitch) - 1. The triangle plays them an octave lower. */
static const uint16_t periods[] = {427, 380, 338, 284, 253, 213, 189, 169, 142, 126};

static const uint8_t tune[32] = {C5, REST, G4, A4, C5, REST, E5, D5, C5, REST, A4, G4, A4, REST, REST, REST,
                                 G4, REST, E4, G4, A4, REST, C5, A4, G4, E4,   D4, E4, C4, REST, REST, REST};

static uint8_t beat;
static uint8_t until_next_beat;

static void play_note(volatile struct voice *voice, uint8_t note)
{
    voice->period_low = periods[note] & 0xff;
    voice->length_and_period_high = LONGEST_NOTE | periods[note] >> 8;
}

void start_sound(void)
{
    APU_ENABLE = 0x0f;
    PULSE->volume = FADING_SQUARE | 2;
    PULSE->sweep = NO_SWEEP;
    SECOND_PULSE->volume = FADING_SQUARE | 5;
    SECOND_PULSE->sweep = RISING_SWEEP;
    TRIANGLE->volume = 40; /* for this voice, a note's length in quarters of a frame */
    NOISE->volume = 4;
}

void play_music(void)
{
    if (until_next_beat == 0) {
        if (tune[beat] != REST)
            play_note(TRIANGLE, tune[beat]);
        beat = (beat + 1) % sizeof tune;
        until_next_beat = FRAMES_PER_BEAT;
    }
    --until_next_beat;
}

void sound_catch(uint8_t height)
{
    play_note(PULSE, E4 + height);
}

void sound_home(void)
{
    play_note(SECOND_PULSE, C4);
}

void sound_hurt(void)
{
    NOISE->period_low = 12;
    NOISE->length_and_period_high = LONGEST_NOTE;
}
