#include "io/formats/heif/pieces.h"

#include "base/sizes.h"
#include "base/threads.h"
#include <stdlib.h>

#define MOST_THREADS 4

/* Coded data does not end in so many zeros, unless they stand for bytes that were lost. */
#define PADDING_SIZE 8

/* The first row of a type counts. */
static const struct {
    const char *type, *name;
    const heif_codec *codec;
} codecs[] = {
#ifdef LIBDE265_SONAME
    {"hvc1", "HEVC", &heif_hevc},
#endif
#ifdef LIBDAV1D_SONAME
    {"av01", "AV1", &heif_av1},
#endif
    {"hvc1", "HEVC", NULL},       {"av01", "AV1", NULL},       {"lhv1", "layered HEVC", NULL},
    {"avc1", "H.264", NULL},      {"vvc1", "VVC", NULL},       {"evc1", "EVC", NULL},
    {"jpeg", "JPEG", NULL},       {"j2k1", "JPEG 2000", NULL}, {"unci", "uncompressed", NULL}};

typedef struct decoding {
    const piece_list *list;
    const heif_index *index;
    blob file;

    pthread_mutex_t lock; /* Guards the rest. */
    size_t next;
    size_t failed; /* The first piece that has, or their count. */
    pxw_status status;
    fault *fault;
} decoding;

pxw_status heif_codec_of(const heif_item *item, const heif_codec **codec, fault *fault)
{
    for (size_t i = 0; i < sizeof codecs / sizeof *codecs; i++) {
        if (!is(item->type, codecs[i].type))
            continue;
        *codec = codecs[i].codec;
        return *codec ? PXW_OK
                      : FAIL(fault, PXW_ERROR_UNSUPPORTED,
                             "this is HEIF with %s pictures, for which pixweft has no decoder",
                             codecs[i].name);
    }
    char name[NAME_SIZE + 1] = {0};
    for (int i = 0; i < NAME_SIZE; i++)
        name[i] = (char)(item->type[i] >= ' ' && item->type[i] <= '~' ? item->type[i] : '?');
    return FAIL(fault, PXW_ERROR_UNSUPPORTED,
                "this is HEIF with a picture of the unknown type '%s'", name);
}

pxw_status pieces_add(piece_list *list, const heif_item *item, coded_picture picture, fault *fault)
{
    piece piece = {.item = item, .picture = picture};
    TRY(heif_codec_of(item, &piece.codec, fault));
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 2;
        struct piece *more = realloc(list->pieces, list->capacity * sizeof piece);
        if (!more)
            return OUT_OF_MEMORY(fault);
        list->pieces = more;
    }
    list->pieces[list->count++] = piece;
    return PXW_OK;
}

static bool is_padded(blob data)
{
    static const uint8_t zeros[PADDING_SIZE];
    return data.size >= sizeof zeros &&
           memcmp(data.bytes + data.size - sizeof zeros, zeros, sizeof zeros) == 0;
}

static pxw_status decode_piece(const decoding *all, const piece *piece, fault *fault)
{
    input file = input_of_memory(all->file.bytes, all->file.size);
    blob data;
    pxw_status status = heif_item_read(all->index, piece->item, &file, &data, fault);
    coded_picture picture = piece->picture;
    picture.configuration = heif_property(all->index, piece->item, piece->codec->configuration);
    picture.data = (span){data.bytes, data.size, false};
    picture.is_alone = all->list->count <= 2; /* But for its alpha. */
    if (status == PXW_OK && (data.size == 0 || is_padded(data)))
        status = FAIL(fault, PXW_ERROR_DAMAGED, "the file ends early, and is padded with zeros");
    if (status == PXW_OK)
        status = piece->codec->decode(&picture, fault);
    free(data.bytes);
    return status;
}

static void *decode_some(void *shared)
{
    decoding *all = shared;
    pthread_mutex_lock(&all->lock);
    while (all->next < all->failed) {
        size_t mine = all->next++;
        fault fault;
        pthread_mutex_unlock(&all->lock);
        pxw_status status = decode_piece(all, &all->list->pieces[mine], &fault);
        pthread_mutex_lock(&all->lock);
        if (status != PXW_OK && mine < all->failed) {
            all->failed = mine;
            all->status = status;
            *all->fault = fault;
        }
    }
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

pxw_status pieces_decode(const piece_list *list, const heif_index *index, blob file, fault *fault)
{
    decoding all = {list, index, file, PTHREAD_MUTEX_INITIALIZER, 0, list->count, PXW_OK, fault};
    threads_run((int)smaller(list->count, MOST_THREADS), decode_some, &all);
    return all.status;
}
