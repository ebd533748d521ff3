/* What scientific programs say in a TIFF's description, which may be NULL. */
#ifndef PIXWEFT_IO_DESCRIPTION_H
#define PIXWEFT_IO_DESCRIPTION_H

#include <stdbool.h>

/* How many images ImageJ says that there are, whatever the directories; else 0. */
long description_claimed_pages(const char *text);

/* Takes out what it says of pages and samples that an output of one page does not have. Returns
 * whether more than that had to go with it. */
bool description_drop_layout(char *text, bool same_layout);

#endif
