#include "tools/cli/report/text.h"

#include <stdbool.h>
#include <stdint.h>

#define NOT_UTF8 UINT32_MAX

/* Returns the length of the character at `text`; 1 and NOT_UTF8 for a byte that starts none. */
static int next_character(const char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    int length = *code >= 0xF8 ? 0 : *code >= 0xF0 ? 4 : *code >= 0xE0 ? 3 : *code >= 0xC0 ? 2 : 0;
    int at = 1;
    for (*code &= 0x7FU >> length; at < length && (bytes[at] & 0xC0) == 0x80; at++)
        *code = *code << 6 | (bytes[at] & 0x3FU);
    if (at == length && *code >= least[length] && *code <= 0x10FFFF && *code >> 11 != 0xD800 >> 11)
        return length;
    *code = NOT_UTF8;
    return 1;
}

/* C0 and C1 controls, line separators, and marks that turn the direction of writing. */
static bool is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

void put_for_terminal(FILE *out, const char *text)
{
    while (*text) {
        uint32_t code;
        for (int left = next_character(text, &code); left > 0; left--, text++)
            if (code == NOT_UTF8 || is_control(code))
                (void)fprintf(out, "\\x%02X", (uint8_t)*text);
            else
                (void)fputc(*text, out);
    }
}

void put_json_string(FILE *out, const char *text)
{
    (void)fputc('"', out);
    for (int length; *text; text += length) {
        uint32_t code;
        length = next_character(text, &code);
        if (code == NOT_UTF8 || is_control(code))
            (void)fprintf(out, "\\u%04x", code == NOT_UTF8 ? 0xFFFD : code);
        else
            (void)fprintf(out, "%s%.*s", code == '"' || code == '\\' ? "\\" : "", length, text);
    }
    (void)fputc('"', out);
}
