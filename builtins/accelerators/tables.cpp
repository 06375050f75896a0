// The modules of OTP that the accelerators were written for, by module_info(md5). After a change of OTP,
// compare a module's source with its accelerators before putting in its new digest.
#include "builtins/accelerators/accelerator.hpp"
#include "builtins/builtins.hpp"
#include "core/code/accelerator.hpp"
#include "core/number/number_text.hpp"

namespace clause {
namespace {

consteval std::array<std::uint8_t, 16> digest(std::string_view hex) {
    std::array<std::uint8_t, 16> bytes{};
    for (std::size_t index = 0; index < bytes.size(); ++index)
        bytes[index] = digit_value(hex[2 * index]) << 4 | digit_value(hex[2 * index + 1]);
    return bytes;
}

constexpr auto kBase64 = digest("ffaf981978dfb47bd79340d99321bc27");
constexpr auto kBinary = digest("cf14cbb81b94f7a88703cd04dd989173");
constexpr auto kIoLib = digest("d3c713344e3a3cfcfaf92e8249acdadf");
constexpr auto kJson = digest("a94b22b1575006509039bbe0d402dc72");
constexpr auto kLists = digest("c08a99fb3f65204fe3c6aa822da7e9e2");
constexpr auto kString = digest("2505d804dfd0a7b4e63461f8857ed3ce");

}  // namespace

void register_all_accelerators() {
    using namespace accelerators;
    static constexpr AcceleratorFamily kFamilies[] = {
        {kBase64, base64_table},      {kBinary, binary_table},      {kIoLib, format_table},
        {kJson, json_decoding_table}, {kJson, json_encoding_table}, {kLists, list_table},
        {kLists, sorting_table},      {kString, string_table},
    };
    register_accelerators(kFamilies);
}

}  // namespace clause
