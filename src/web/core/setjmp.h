/* A stand-in. The library jumps only to cancel, and the page does that by ending its worker. */
#ifndef PIXWEFT_WEB_SETJMP_H
#define PIXWEFT_WEB_SETJMP_H

typedef int jmp_buf;

#define setjmp(place) 0
#define longjmp(place, value) __builtin_trap()

#endif
