// Iodata is a binary, or a list of bytes, binaries and such lists, whose tail may be a binary.
#pragma once

#include <optional>
#include <vector>

#include "core/builtin/builtin.hpp"

namespace clause {

/// In bytes. Empty if `term` is not iodata.
std::optional<std::uint64_t> iodata_size(Term term);

/// False, with `bytes` as it was, if `term` is not iodata or is too large for a binary.
bool append_iodata(Term term, std::vector<std::uint8_t> &bytes);

/// The bytes as one binary; a binary is not copied. Empty if `term` is not iodata or memory ran out.
std::optional<Bytes> flatten_iodata(Heap &heap, Term term);

/// A builtin's parameter that takes any iodata, flattened.
struct IoData : Bytes {};

template <>
struct Parameter<IoData> {
    std::optional<Bytes> value;
    bool load(Context &context, Term term) {
        value = flatten_iodata(context.heap, term);
        return value.has_value();
    }
    IoData get() const { return {*value}; }  // NOLINT(*-unchecked-optional-access): only after load.
};

}  // namespace clause
