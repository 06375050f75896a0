// term_to_binary and its family.
#include "builtins/options.hpp"
#include "builtins/term/families.hpp"
#include "builtins/term/portions.hpp"
#include "core/external/decoder.hpp"
#include "core/external/encoder.hpp"

namespace clause {
namespace {

/// Sets `setting` if `option` is {name, N} with N from 0 to `most`.
bool read_setting(Term option, Atom name, Word most, std::uint8_t &setting) {
    const Term value = value_of_option(option, name);
    if (!value.is_small() || Word(value.small_value()) > most) return false;
    setting = value.small_value();
    return true;
}

std::optional<EncodeOptions> read_encode_options(Term list) {
    constexpr std::uint8_t kDefaultCompression = 6;
    EncodeOptions options;
    const bool is_valid = read_options(list, [&options](Term option) {
        if (option == "compressed"_atom) {
            options.compression = kDefaultCompression;
            return true;
        }
        return read_flag(option, "deterministic"_atom, options.deterministic) ||
               read_flag(option, "local"_atom, options.local) ||
               read_setting(option, "compressed"_atom, 9, options.compression) ||
               read_setting(option, "minor_version"_atom, 2, options.minor_version);
    });
    if (!is_valid || (options.local && options.deterministic)) return std::nullopt;
    return options;
}

enum class Product : std::uint8_t { binary, iovec, size };

template <Product kProduct>
Result continue_encoding(Context &context) {
    const auto finish = [&](ExternalEncoder &encoder) -> Result {
        if (encoder.is_too_large()) return system_limit();
        if (kProduct == Product::size) return context.heap.make_unsigned(encoder.size());
        return kProduct == Product::binary ? encoder.finish(context.heap)
                                           : encoder.finish_iovec(context.heap);
    };
    const auto pause = [&] { return trap<continue_encoding<kProduct>>(context); };
    return advance_walk<ExternalEncoder>(context, finish, pause);
}

template <Product kProduct>
Result encode_with(Context &context, Term term, Term option_list) {
    std::optional<EncodeOptions> options = read_encode_options(option_list);
    if (!options) return badarg();
    options->for_iovec = kProduct == Product::iovec;
    using enum OutputBuffer::Purpose;
    start_walk<ExternalEncoder>(context, term, *options, kProduct == Product::size ? count : keep);
    return continue_encoding<kProduct>(context);
}

template <Product kProduct>
Result encode(Context &context, Term term) {
    return encode_with<kProduct>(context, term, Term::nil());
}

Result continue_decoding(Context &context, Bytes input, bool tells_size) {
    const auto finish = [&](ExternalDecoder &decoder) -> Result {
        const Term term = decoder.result();
        if (term.is_none()) return badarg();
        if (!tells_size) return term;
        return context.heap.tuple(term, context.heap.make_unsigned(decoder.bytes_used()));
    };
    const auto pause = [&] {
        return trap<continue_decoding>(context, input.term, Term::boolean(tells_size));
    };
    return advance_walk<ExternalDecoder>(context, finish, pause, input);
}

Result decode_with(Context &context, Term binary, Term option_list) {
    DecodeOptions options;
    bool tells_size = false;
    const bool is_valid = read_options(option_list, [&](Term option) {
        return read_flag(option, "safe"_atom, options.safe) || read_flag(option, "used"_atom, tells_size);
    });
    if (!is_valid) return bad_option(context);
    const std::optional<Bytes> input = bytes_of(context.heap, binary);
    if (!input) return badarg();
    start_walk<ExternalDecoder>(context, context.heap, options);
    return continue_decoding(context, *input, tells_size);
}

Result decode(Context &context, Term binary) { return decode_with(context, binary, Term::nil()); }

}  // namespace

BuiltinTable external_format_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        bif<encode<Product::binary>>("erlang", "term_to_binary"),
        bif<encode_with<Product::binary>>("erlang", "term_to_binary"),
        bif<encode<Product::iovec>>("erlang", "term_to_iovec"),
        bif<encode_with<Product::iovec>>("erlang", "term_to_iovec"),
        bif<encode<Product::size>>("erlang", "external_size"),
        bif<encode_with<Product::size>>("erlang", "external_size"),
        bif<decode>("erlang", "binary_to_term"),
        bif<decode_with>("erlang", "binary_to_term"),
    };
    return kEntries;
}

}  // namespace clause
