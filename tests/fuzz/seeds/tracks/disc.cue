REM two files
FILE "Game (Track 1).bin" BINARY
  TRACK 01 MODE2/2352
    INDEX 01 00:00:00
file music.wav WAVE
  TRACK 02 AUDIO
    INDEX 01 00:02:00
