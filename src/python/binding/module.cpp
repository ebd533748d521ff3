/* pixweft._core, which ../pixweft/_core.pyi describes. */
#include "batches.h"
#include "calls.h"
#include "file.h"
#include "frames.h"
#include "loading.h"
#include "picture.h"
#include "plans.h"
#include "saving.h"

NB_MODULE(_core, module)
{
    nb::set_leak_warnings(false); /* A Plan that a daemon thread still holds is no fault. */
    import_package();
    module.attr("version") = pxw_version();
    module.attr("built_with_cuda") = pxw_built_with_cuda();
    define_steps(module);
    define_plans(module);
    define_calls(module);
    define_loading(module);
    define_batches(module);
    define_saving(module);
    define_frames(module);
    define_pictures(module);
    module.def("release", [] {
        common_workers().release();
        release_codecs();
    });
}
