#include "cuda/radix.cuh"

static void turn(twin &array)
{
    array = {array.next, array.now};
}

pxw_status keyed_columns::run_passes(const card &gpu, int passes)
{
    for (int pass = 0; pass < passes; pass++) {
        pass_columns carried = {{}, {}, columns};
        for (int c = 0; c < columns; c++) {
            carried.from[c] = column[c].values();
            carried.to[c] = column[c].next;
            turn(column[c]);
        }
        uint32_t *to = keeps_keys || pass + 1 < passes ? keys.next : nullptr;
        TRY(ledger.run_pass(gpu, pass, 0, stored_keys{keys.now, to, type, order}, carried));
        turn(keys);
    }
    return PXW_OK;
}
