// zstd:set_parameter and get_parameter, but for dictionaries.
#include <algorithm>

#include "builtins/zstd/codec.hpp"
#include "builtins/zstd/families.hpp"
#include "core/number/arithmetic.hpp"

namespace clause::zstd {
namespace {

/// Values are integers, or else atoms that stand for their positions here.
using Names = std::span<const std::string_view>;

constexpr std::string_view kBooleans[] = {"false", "true"};
constexpr std::string_view kStrategies[] = {"default", "fast",    "dfast", "greedy",  "lazy",
                                            "lazy2",   "btlazy2", "btopt", "btultra", "btultra2"};

struct Setting {
    std::string_view key;
    ZSTD_cParameter parameter;
    Names values = {};
};

constexpr Setting kSettings[] = {
    {"compressionLevel", ZSTD_c_compressionLevel},
    {"windowLog", ZSTD_c_windowLog},
    {"hashLog", ZSTD_c_hashLog},
    {"chainLog", ZSTD_c_chainLog},
    {"searchLog", ZSTD_c_searchLog},
    {"minMatch", ZSTD_c_minMatch},
    {"targetLength", ZSTD_c_targetLength},
    {"strategy", ZSTD_c_strategy, kStrategies},
    {"targetCBlockSize", ZSTD_c_targetCBlockSize},
    {"enableLongDistanceMatching", ZSTD_c_enableLongDistanceMatching, kBooleans},
    {"ldmHashLog", ZSTD_c_ldmHashLog},
    {"ldmMinMatch", ZSTD_c_ldmMinMatch},
    {"ldmBucketSizeLog", ZSTD_c_ldmBucketSizeLog},
    {"ldmHashRateLog", ZSTD_c_ldmHashRateLog},
    {"contentSizeFlag", ZSTD_c_contentSizeFlag, kBooleans},
    {"checksumFlag", ZSTD_c_checksumFlag, kBooleans},
    {"dictIDFlag", ZSTD_c_dictIDFlag, kBooleans},
};

/// Null if there is none.
const Setting *find_setting(Term key) {
    if (!key.is_atom()) return nullptr;
    const Setting *found = std::ranges::find(kSettings, Atom(key).text(), &Setting::key);
    return found == std::end(kSettings) ? nullptr : found;
}

std::optional<int> read_value(Names names, Term value) {
    if (names.empty()) return is_int(value) ? std::optional(int(value.small_value())) : std::nullopt;
    const auto found = value.is_atom() ? std::ranges::find(names, Atom(value).text()) : names.end();
    return found == names.end() ? std::nullopt : std::optional(int(found - names.begin()));
}

Result refuse(Context &context, Atom why, Term culprit) {
    return context.error(context.heap.tuple("badarg"_atom, context.heap.tuple(why, culprit)));
}

Result set_for_compressing(Context &context, Compressor &codec, Term key, Term value) {
    TRY(check_owner(context, codec));
    const Setting *setting = find_setting(key);
    if (setting == nullptr) return refuse(context, "invalid_key"_atom, key);
    const std::optional<int> number = read_value(setting->values, value);
    if (!number) return refuse(context, "invalid_value"_atom, value);
    return from_status(context, ZSTD_CCtx_setParameter(codec.state.get(), setting->parameter, *number));
}

Result get_for_compressing(Context &context, Compressor &codec, Term key) {
    TRY(check_owner(context, codec));
    const Setting *setting = find_setting(key);
    if (setting == nullptr) return refuse(context, "invalid_key"_atom, key);
    int number = 0;
    TRY(from_status(context, ZSTD_CCtx_getParameter(codec.state.get(), setting->parameter, &number)));
    return setting->values.empty() ? Term::small(number) : Term(Atom::intern(setting->values[number]));
}

Result pledge_size(Context &context, Compressor &codec, Term size) {
    TRY(check_owner(context, codec));
    const std::optional<std::uint64_t> bytes = to_uint64(size);
    return bytes ? from_status(context, ZSTD_CCtx_setPledgedSrcSize(codec.state.get(), *bytes)) : badarg();
}

Result set_for_decompressing(Context &context, Decompressor &codec, Term key, Term value) {
    TRY(check_owner(context, codec));
    if (!is_int(value)) return badarg();
    if (key != "windowLogMax"_atom) return refuse(context, "invalid_key"_atom, key);
    return from_status(
        context, ZSTD_DCtx_setParameter(codec.state.get(), ZSTD_d_windowLogMax, int(value.small_value())));
}

Result get_for_decompressing(Context &context, Decompressor &codec, Term key) {
    TRY(check_owner(context, codec));
    if (key != "windowLogMax"_atom) return refuse(context, "invalid_key"_atom, key);
    int number = 0;
    TRY(from_status(context, ZSTD_DCtx_getParameter(codec.state.get(), ZSTD_d_windowLogMax, &number)));
    return Term::small(number);
}

constexpr BuiltinEntry kEntries[] = {
    nif<set_for_compressing>("zstd", "set_compress_parameter_nif"),
    nif<get_for_compressing>("zstd", "get_compress_parameter_nif"),
    nif<pledge_size>("zstd", "set_pledged_src_size_nif"),
    nif<set_for_decompressing>("zstd", "set_decompress_parameter_nif"),
    nif<get_for_decompressing>("zstd", "get_decompress_parameter_nif"),
};

}  // namespace
}  // namespace clause::zstd

clause::BuiltinTable clause::zstd_parameter_builtins() { return zstd::kEntries; }
