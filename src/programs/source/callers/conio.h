/* Stands in for the header of old DOS compilers, which course work uses to clear and hold the screen. */
static inline void clrscr(void) {}
static inline int getch(void) { return '\n'; }
static inline int _getch(void) { return '\n'; }
