// The accelerators of the modules that are not in boot.pack. A page fetches them along with those modules.
#include "builtins/accelerators/accelerator.hpp"
#include "builtins/accelerators/digest.hpp"
#include "builtins/builtins.hpp"

namespace clause {

AcceleratorFamilies accelerators_families() {
    using namespace accelerators;
    static constexpr auto kBase64 = digest("ffaf981978dfb47bd79340d99321bc27");
    static constexpr auto kCalendar = digest("d9f2257070b4fc2d108778efdf1c4e5a");
    static constexpr auto kJson = digest("a94b22b1575006509039bbe0d402dc72");
    static constexpr auto kSets = digest("23a713cd36e36aa0fe6941cbacac356d");
    static constexpr auto kString = digest("2505d804dfd0a7b4e63461f8857ed3ce");
    static constexpr auto kUriString = digest("d5e0498d1bb5e204b17b3ae108118227");
    static constexpr AcceleratorFamily kFamilies[] = {
        {kBase64, base64_table},      {kCalendar, calendar_table}, {kJson, json_decoding_table},
        {kJson, json_encoding_table}, {kSets, sets_table},         {kString, letter_case_table},
        {kString, string_table},      {kUriString, uri_table},
    };
    return kFamilies;
}

}  // namespace clause
