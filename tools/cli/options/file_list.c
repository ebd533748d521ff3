/* --files-from: a list of inputs, as editors, shells and `find -print0` save them. */
#include "tools/cli/options/command.h"
#include "tools/cli/report/messages.h"
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_LIST_SIZE ((size_t)1 << 30)

/* Leaves a NUL after the bytes. Returns an errno. */
static int read_all(FILE *stream, char **text, size_t *size)
{
    *size = 0;
    for (size_t capacity = 1 << 16; capacity <= MAX_LIST_SIZE; capacity *= 2) {
        char *larger = realloc(*text, capacity + 1);
        if (!larger)
            return ENOMEM;
        *text = larger;
        *size += fread(*text + *size, 1, capacity - *size, stream);
        (*text)[*size] = '\0';
        if (*size < capacity)
            return ferror(stream) ? errno : 0;
    }
    return EFBIG;
}

/* Windows PowerShell's ">" writes UTF-16. */
static int decode_utf16(char **text, size_t *size)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return errno;
    size_t room = 2 * *size;
    char *in = *text, *decoded = calloc(room + 1, 1), *out = decoded;
    int error = !decoded                                               ? ENOMEM
                : iconv(converter, &in, size, &out, &room) == SIZE_MAX ? EILSEQ
                                                                       : 0;
    iconv_close(converter);
    free(*text);
    *text = decoded;
    *size = (size_t)(out - decoded);
    return error;
}

/* Takes off the spaces of a hand-edited line and the quotes of "Copy as path", unless they are
 * part of a file's name. */
static char *tidy(char *line)
{
    char *start = line + strspn(line, " \t"), *end = line + strlen(line);
    while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    if (end - start > 2 && *start == '"' && end[-1] == '"')
        start++, end--;
    if ((start == line && !*end) || access(line, F_OK) == 0)
        return line;
    *end = '\0';
    return start;
}

static int add_names(command *command, char *text, size_t size)
{
    const char *separators = strlen(text) < size ? "" : "\r\n";
    size_t most = command->input_count + 1;
    for (size_t i = 0; i < size; i++)
        most += strchr(separators, text[i]) != NULL;
    const char **inputs = reallocarray(command->inputs, most, sizeof *inputs);
    if (!inputs)
        return ENOMEM;
    command->inputs = inputs;
    for (size_t at = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0, length; at < size;
         at += length + 1) {
        length = strcspn(text + at, separators);
        text[at + length] = '\0';
        const char *name = tidy(text + at);
        if (*name)
            inputs[command->input_count++] = is_standard_stream(name) ? "./-" : name;
    }
    return 0;
}

enum exit_status command_read_file_list(command *command)
{
    const char *path = command->files_from;
    if (!path)
        return DONE;
    size_t size = 0;
    char **text = &command->list_text;
    FILE *stream = is_standard_stream(path) ? stdin : fopen(path, "rbe");
    int error = stream ? read_all(stream, text, &size) : errno;
    if (stream && stream != stdin)
        (void)fclose(stream);
    if (!error && size >= 2 && (!memcmp(*text, "\xFF\xFE", 2) || !memcmp(*text, "\xFE\xFF", 2)))
        error = decode_utf16(text, &size);
    if (!error && size > 0)
        error = add_names(command, *text, size);
    if (error)
        report_error(path, "cannot read the list of --files-from: %s", strerror(error));
    else if (command->input_count == 0)
        report_warning(path, "the list is empty");
    return error ? FAILED : DONE;
}
