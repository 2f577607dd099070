/* Stands in for the headers of DOS and Windows compilers. Nobody watches, so nothing is cleared or held. */
#ifndef QUEENLAB_STAND_IN
#define QUEENLAB_STAND_IN
#include <stdio.h>
#include <stdlib.h>
static inline void clrscr(void) {}
static inline int getch(void) { return '\n'; }
static inline int _getch(void) { return '\n'; }
static inline void Sleep(unsigned long milliseconds) { (void)milliseconds; }
#endif
