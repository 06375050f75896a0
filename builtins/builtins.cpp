#include "builtins/builtins.hpp"

#include <initializer_list>

namespace clause {

void register_all_builtins() {
    for (const BuiltinFamilies folder :
         {binary_families(), code_families(), control_families(), ets_families(), io_families(),
          number_families(), process_families(), re_families(), system_families(), term_families(),
          zlib_families()}) {
        for (const auto family : folder) {
            if (!register_builtins(family())) panic("two builtins have one name");
        }
    }
}

}  // namespace clause
