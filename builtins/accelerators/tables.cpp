// The accelerators of the modules in boot.pack, which every page downloads. The others are in fetched/.
#include "builtins/accelerators/accelerator.hpp"
#include "builtins/accelerators/digest.hpp"
#include "builtins/builtins.hpp"

namespace clause {

AcceleratorFamilies boot_accelerator_families() {
    using namespace accelerators;
    static constexpr auto kBinary = digest("cf14cbb81b94f7a88703cd04dd989173");
    static constexpr auto kErlScan = digest("af53702f4a80daa198c73e6bfe3fef05");
    static constexpr auto kFilename = digest("d825a76cc03ab79a9b1a9bb540e1a918");
    static constexpr auto kIoLib = digest("d3c713344e3a3cfcfaf92e8249acdadf");
    static constexpr auto kIoLibPretty = digest("42d96b3dc227cd0b8d6447ca62c294c6");
    static constexpr auto kLists = digest("c08a99fb3f65204fe3c6aa822da7e9e2");
    static constexpr auto kMaps = digest("055139e3c9bf1f1d74578ae7ac7799c6");
    static constexpr auto kUnicode = digest("f98839c6936795e22ea18ff6312f4138");
    static constexpr AcceleratorFamily kFamilies[] = {
        {kBinary, binary_table},        {kErlScan, scanner_table},
        {kFilename, filename_table},    {kIoLib, format_table},
        {kIoLib, reading_table},        {kIoLib, writing_table},
        {kIoLibPretty, printing_table}, {kLists, list_table},
        {kLists, sorting_table},        {kMaps, maps_table},
        {kUnicode, unicode_table},
    };
    return kFamilies;
}

}  // namespace clause
