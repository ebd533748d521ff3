#include "io/xmp.h"

#include "io/input.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static const struct unwanted {
    const char *space, *usual_prefix;
    const char *name; /* The start of its properties' names. */
    const char *loss; /* NULL for a preview, or a claim about data that lies elsewhere. */
} unwanted[] = {
    {"http://ns.adobe.com/xap/1.0/", "xmp", "Thumbnails", NULL},
    {"http://ns.adobe.com/xap/1.0/g/img/", "xmpGImg", "", NULL},
    {"http://ns.adobe.com/xmp/note/", "xmpNote", "HasExtendedXMP", NULL},
    {"http://ns.adobe.com/hdr-gain-map/1.0/", "hdrgm", "", NULL},
    {"http://ns.apple.com/HDRGainMap/1.0/", "HDRGainMap", "", NULL},
    {"http://ns.apple.com/pixeldatainfo/1.0/", "apdi", "", NULL},
    {"http://ns.google.com/photos/1.0/image/", "GImage", "", NULL},
    {"http://ns.google.com/photos/1.0/depthmap/", "GDepth", "", "a depth map in its XMP"},
    {"http://ns.google.com/photos/1.0/container/", "Container", "", NULL},
    {"http://ns.google.com/photos/dd/1.0/device/", "Device", "Container", NULL},
    {"http://ns.google.com/photos/1.0/camera/", "GCamera", "MotionPhoto", NULL},
    {"http://ns.google.com/photos/1.0/camera/", "GCamera", "MicroVideo", NULL},
};

typedef struct scanner {
    pxw_metadata *metadata;
    uint8_t *at, *end;
    blob prefixes[COUNT(unwanted)]; /* Those that the file has declared. */
} scanner;

static blob text_of(const char *text)
{
    return (blob){(uint8_t *)text, strlen(text)};
}

/* Moves `text` past `start`, if it starts so. */
static bool take(blob *text, blob start)
{
    if (text->size < start.size ||
        (start.size && memcmp(text->bytes, start.bytes, start.size) != 0))
        return false;
    *text = (blob){text->bytes + start.size, text->size - start.size};
    return true;
}

static bool is_property(blob name, blob prefix, const char *start)
{
    return prefix.size && take(&name, prefix) && take(&name, text_of(":")) &&
           take(&name, text_of(start));
}

static bool is_unwanted(scanner *scan, blob name)
{
    for (size_t i = 0; i < COUNT(unwanted); i++) {
        if (!is_property(name, text_of(unwanted[i].usual_prefix), unwanted[i].name) &&
            !is_property(name, scan->prefixes[i], unwanted[i].name))
            continue;
        if (unwanted[i].loss)
            scan->metadata->left_out = unwanted[i].loss;
        return true;
    }
    return false;
}

/* The start of a JPEG or a PNG in Base64, under whatever name. */
static bool is_picture(blob value)
{
    while (value.size && is_space(*value.bytes))
        value = (blob){value.bytes + 1, value.size - 1};
    return take(&value, text_of("/9j/")) || take(&value, text_of("iVBORw0KGg"));
}

/* Gives what lies before the first of those bytes, or before the end. */
static blob take_until(scanner *scan, const char *stops)
{
    uint8_t *start = scan->at;
    while (scan->at < scan->end && (!*scan->at || !strchr(stops, *scan->at)))
        scan->at++;
    return (blob){start, (size_t)(scan->at - start)};
}

static bool skip_any(scanner *scan, const char *bytes)
{
    bool found = scan->at < scan->end && *scan->at && strchr(bytes, *scan->at);
    scan->at += found;
    return found;
}

static void blank_from(const scanner *scan, uint8_t *start)
{
    memset(start, ' ', (size_t)(scan->at - start));
}

static void declare(scanner *scan, blob prefix, blob space)
{
    for (size_t i = 0; i < COUNT(unwanted); i++) {
        blob rest = space;
        if (take(&rest, text_of(unwanted[i].space)) && rest.size == 0)
            scan->prefixes[i] = prefix;
    }
}

/* Up to the end of the tag. Unless `edit` is set, it only takes in the declarations. */
static void scan_attributes(scanner *scan, bool edit)
{
    while (scan->at < scan->end && !skip_any(scan, ">")) {
        if (skip_any(scan, " \t\r\n/"))
            continue;
        blob name = take_until(scan, "\"'>"), prefix = name;
        if (!skip_any(scan, "\"'"))
            continue;
        blob value = take_until(scan, scan->at[-1] == '"' ? "\"" : "'");
        skip_any(scan, "\"'");
        if (edit && (is_unwanted(scan, name) || is_picture(value))) {
            blank_from(scan, name.bytes);
        } else if (!edit && take(&prefix, text_of("xmlns:"))) {
            while (prefix.size && strchr("= \t\r\n", prefix.bytes[prefix.size - 1]))
                prefix.size--;
            declare(scan, prefix, value);
        }
    }
}

/* From the end of its first tag. */
static void skip_element(scanner *scan, blob name)
{
    for (bool closed = scan->at[-2] == '/'; !closed && scan->at < scan->end;) {
        take_until(scan, "<");
        blob tag = take_until(scan, ">");
        skip_any(scan, ">");
        closed = take(&tag, text_of("</")) && take(&tag, name) &&
                 (tag.size == 0 || is_space(*tag.bytes));
    }
}

void xmp_clean(pxw_metadata *metadata)
{
    if (metadata->xmp.size == 0)
        return;
    scanner scan = {metadata, metadata->xmp.bytes, metadata->xmp.bytes + metadata->xmp.size, {{0}}};
    for (;;) {
        blob text = take_until(&scan, "<");
        if (is_picture(text))
            blank_from(&scan, text.bytes);
        uint8_t *start = scan.at;
        if (!skip_any(&scan, "<"))
            return;
        /* A comment or an instruction has no attributes, and its quotes need not be in pairs. */
        if (skip_any(&scan, "!?"))
            continue;
        blob name = take_until(&scan, " \t\r\n/>");
        /* A prefix may be declared behind its first use, in the same tag. */
        uint8_t *attributes = scan.at;
        scan_attributes(&scan, false);
        if (is_unwanted(&scan, name)) {
            skip_element(&scan, name);
            blank_from(&scan, start);
        } else {
            scan.at = attributes;
            scan_attributes(&scan, true);
        }
    }
}

/* It stands as tiff:Orientation="6" or as <tiff:Orientation>6. */
void xmp_reset_orientation(blob xmp)
{
    static const char name[] = "tiff:Orientation";
    for (size_t at = 0; at < xmp.size;) {
        uint8_t *found = memmem(xmp.bytes + at, xmp.size - at, name, strlen(name));
        if (!found)
            return;
        scanner scan = {.at = found + strlen(name), .end = xmp.bytes + xmp.size};
        while (skip_any(&scan, "=>\"' \t\r\n"))
            continue;
        if (skip_any(&scan, "2345678"))
            scan.at[-1] = '1';
        at = (size_t)(scan.at - xmp.bytes);
    }
}
