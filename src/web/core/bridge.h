/* The library as the page's script sees it. Only numbers and pointers cross, so the script knows no
 * struct's layout. shared/core.ts has the other side. */
#ifndef PIXWEFT_WEB_BRIDGE_H
#define PIXWEFT_WEB_BRIDGE_H

#include <pixweft/pixweft.h>

#ifdef __wasm__
#define EXPORTED(name) __attribute__((export_name(#name))) name
#define IMPORTED(name) __attribute__((import_module("script"), import_name(#name))) name
#else
#define EXPORTED(name) name
#define IMPORTED(name) name
#endif

/* Tells the script the options of "sort" and then the looks. A range or a choice belongs to the
 * last option, and a value is that option's default or one of the last look's. */
void EXPORTED(tell_table)(void);
void IMPORTED(on_option)(const char *name, const char *form, const char *help, const char *example,
                         const char *kind, const char *percents, bool whole, bool rising);
void IMPORTED(on_range)(double low, double high, const char *name);
void IMPORTED(on_choice)(const char *name);
void IMPORTED(on_look)(const char *name, const char *summary);
void IMPORTED(on_value)(const char *option, int choice, int count, double first, double second,
                        bool percents);

void IMPORTED(on_progress)(double done);

/* Gray has one byte a pixel. RGB and RGBA both have four, as a canvas does. */
typedef struct picture picture;

/* NULL if memory runs out. */
picture *EXPORTED(new_picture)(int width, int height, int channels);
void EXPORTED(free_picture)(picture *picture);
void *EXPORTED(pixels_of)(const picture *picture);

/* Makes RGBA count as RGB. */
void EXPORTED(drop_alpha)(picture *picture);

/* These set the values that the calls below go by. An option is known by its place in the table.
 * One that takes an image gets `guide`, which has to outlive those calls. */
void EXPORTED(clear_values)(void);
void EXPORTED(add_value)(int option, int choice, int count, double first, double second,
                         bool percents, const picture *guide);

bool EXPORTED(has_effect)(int option);

/* These return the library's message, or NULL if all is well. */
const char *EXPORTED(check_values)(int channels);
const char *EXPORTED(resize_picture)(const picture *source, const picture *destination);

/* Sorts, or with a gray destination draws the selection. The destination keeps the plan, so every
 * call with it must have the same source, which may be itself. */
const char *EXPORTED(render)(const picture *source, picture *destination);

#endif
