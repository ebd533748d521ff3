#include "io/formats/png/huffman.h"

#include <stdlib.h>

typedef struct node {
    uint64_t weight;
    int symbol, parent, depth;
} node;

static int compare_nodes(const void *first, const void *second)
{
    const node *a = first, *b = second;
    return a->weight != b->weight ? (a->weight < b->weight ? -1 : 1) : a->symbol - b->symbol;
}

/* Joins sorted leaves into a tree. Inner nodes are made in order of weight, so two queues do.
 * Returns the depth of the lightest leaf, which is the greatest. */
static int grow_tree(node *nodes, int leaves)
{
    int leaf = 0, inner = leaves, root = 2 * leaves - 2;
    for (int made = leaves; made <= root; made++) {
        nodes[made] = (node){0};
        for (int child = 0; child < 2; child++) {
            int take = leaf < leaves && (inner == made || nodes[leaf].weight <= nodes[inner].weight)
                           ? leaf++
                           : inner++;
            nodes[take].parent = made;
            nodes[made].weight += nodes[take].weight;
        }
    }
    for (int i = root - 1; i >= 0; i--)
        nodes[i].depth = nodes[nodes[i].parent].depth + 1;
    return nodes[0].depth;
}

uint16_t huffman_reverse(uint32_t bits, int length)
{
    uint32_t reversed = 0;
    for (int i = 0; i < length; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return (uint16_t)reversed;
}

void huffman_make(const uint32_t *counts, int symbols, huffman_code *codes)
{
    node nodes[2 * HUFFMAN_MAX_SYMBOLS] = {0};
    int leaves = 0;
    for (int symbol = 0; symbol < symbols; symbol++) {
        codes[symbol] = (huffman_code){0};
        if (counts[symbol] > 0 || symbol < 2)
            nodes[leaves++] = (node){.weight = counts[symbol], .symbol = symbol};
    }
    qsort(nodes, (size_t)leaves, sizeof *nodes, compare_nodes);
    /* Making the rarest symbols seem more common flattens the tree at next to no cost. */
    for (uint64_t least = 1; grow_tree(nodes, leaves) > HUFFMAN_MAX_LENGTH; least *= 2)
        for (int i = 0; i < leaves && nodes[i].weight < least; i++)
            nodes[i].weight = least;
    for (int i = 0; i < leaves; i++)
        codes[nodes[i].symbol].length = (uint8_t)nodes[i].depth;
    uint32_t next = 0;
    for (int length = 1; length <= HUFFMAN_MAX_LENGTH; length++, next *= 2)
        for (int symbol = 0; symbol < symbols; symbol++)
            if (codes[symbol].length == length)
                codes[symbol].bits = huffman_reverse(next++, length);
}
