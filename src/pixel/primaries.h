/* Matrices between the linear light of different primaries. Chromaticities are the x and y of
 * white, red, green and blue. */
#ifndef PIXWEFT_PIXEL_PRIMARIES_H
#define PIXWEFT_PIXEL_PRIMARIES_H

#include "pixel/sample.h"

typedef struct colour_matrix {
    double at[3][3];
} colour_matrix;

PIXEL_FUNCTION colour_matrix matrix_product(colour_matrix left, colour_matrix right)
{
    colour_matrix product = {{{0}}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            for (int k = 0; k < 3; k++)
                product.at[row][column] += left.at[row][k] * right.at[k][column];
    return product;
}

/* It is not finite if there is none. */
PIXEL_FUNCTION colour_matrix matrix_inverse(colour_matrix m)
{
    colour_matrix inverse;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            inverse.at[j][i] = m.at[(i + 1) % 3][(j + 1) % 3] * m.at[(i + 2) % 3][(j + 2) % 3] -
                               m.at[(i + 1) % 3][(j + 2) % 3] * m.at[(i + 2) % 3][(j + 1) % 3];
    double determinant = matrix_product(m, inverse).at[0][0];
    for (int i = 0; i < 9; i++)
        inverse.at[i / 3][i % 3] /= determinant;
    return inverse;
}

/* What `m` makes of a white's XYZ, on a diagonal. */
PIXEL_FUNCTION colour_matrix response_to_white(colour_matrix m, const double white[2])
{
    colour_matrix diagonal = {{{0}}};
    for (int i = 0; i < 3; i++)
        diagonal.at[i][i] =
            (m.at[i][0] * white[0] + m.at[i][2] * (1 - white[0] - white[1])) / white[1] +
            m.at[i][1];
    return diagonal;
}

/* Bradford's, from XYZ under one white to XYZ under another. */
PIXEL_FUNCTION colour_matrix adaptation_between(const double from[2], const double to[2])
{
    const colour_matrix cones = {
        {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    colour_matrix gains = matrix_product(response_to_white(cones, to),
                                         matrix_inverse(response_to_white(cones, from)));
    return matrix_product(matrix_inverse(cones), matrix_product(gains, cones));
}

PIXEL_FUNCTION colour_matrix matrix_to_xyz(const double xy[4][2])
{
    colour_matrix primaries;
    for (int c = 0; c < 3; c++) {
        primaries.at[0][c] = xy[c + 1][0];
        primaries.at[1][c] = xy[c + 1][1];
        primaries.at[2][c] = 1 - xy[c + 1][0] - xy[c + 1][1];
    }
    return matrix_product(primaries, response_to_white(matrix_inverse(primaries), xy[0]));
}

/* White stays white, as in ICC's relative colorimetric intent. */
PIXEL_FUNCTION colour_matrix matrix_between(const double from[4][2], const double to[4][2])
{
    return matrix_product(matrix_inverse(matrix_to_xyz(to)),
                          matrix_product(adaptation_between(from[0], to[0]), matrix_to_xyz(from)));
}

#endif
