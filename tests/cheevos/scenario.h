/* A small scenario and set that the tests of the commands and the library share. */
#ifndef RTR_TESTS_CHEEVOS_SCENARIO_H
#define RTR_TESTS_CHEEVOS_SCENARIO_H

#include "tests/support/support.h"

/* Writes the folder boss/, 7-User.txt, 7-Rich.txt and 7-Notes.json.
 *
 *     frame      100  110 (fight)  120  130  140 (won)  150
 *     0x10 mode    0    1                      2
 *     0x12 score 500               600  700
 */
void write_scenario(void);

#endif
