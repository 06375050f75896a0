#include "builtins/builtins.hpp"

#include <initializer_list>

#include "builtins/port/families.hpp"

namespace clause {

void register_families(BuiltinFamilies families) {
    for (const auto family : families) {
        if (!register_builtins(family())) panic("two builtins have one name");
    }
}

void register_all_builtins() {
    for (const BuiltinFamilies folder :
         {asn1_families(), binary_families(), code_families(), control_families(), ets_families(),
          io_families(), number_families(), port_families(), process_families(), system_families(),
          term_families(), zlib_families()}) {
        register_families(folder);
    }
    register_accelerators(boot_accelerator_families());
    register_ram_file_driver();
#ifdef CLAUSE_LINKS_ACCELERATORS
    register_accelerators(accelerators_families());
#endif
#ifdef CLAUSE_LINKS_CLAUSE_LINKER
    register_families(clause_linker_families());
#endif
#ifdef CLAUSE_LINKS_CRYPTO
    register_families(crypto_families());
#endif
#ifdef CLAUSE_LINKS_RE
    register_families(re_families());
#endif
#ifdef CLAUSE_LINKS_ZSTD
    register_families(zstd_families());
#endif
}

}  // namespace clause
