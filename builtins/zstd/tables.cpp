#include "builtins/builtins.hpp"
#include "builtins/zstd/families.hpp"

namespace clause {

BuiltinFamilies zstd_families() {
    static constexpr BuiltinTable (*kFamilies[])() = {zstd_dictionary_builtins, zstd_frame_builtins,
                                                      zstd_parameter_builtins, zstd_stream_builtins};
    return kFamilies;
}

}  // namespace clause
