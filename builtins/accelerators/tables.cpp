// The accelerators of the modules in boot.pack, which every page downloads. The others are in fetched/.
#include "builtins/accelerators/accelerator.hpp"
#include "builtins/accelerators/digest.hpp"
#include "builtins/builtins.hpp"

namespace clause {

AcceleratorFamilies boot_accelerator_families() {
    using namespace accelerators;
    static constexpr auto kBinary = digest("cf14cbb81b94f7a88703cd04dd989173");
    static constexpr auto kIoLib = digest("d3c713344e3a3cfcfaf92e8249acdadf");
    static constexpr auto kLists = digest("c08a99fb3f65204fe3c6aa822da7e9e2");
    static constexpr AcceleratorFamily kFamilies[] = {
        {kBinary, binary_table},
        {kIoLib, format_table},
        {kLists, list_table},
        {kLists, sorting_table},
    };
    return kFamilies;
}

}  // namespace clause
