// What the header of a frame says.
#include "builtins/zstd/codec.hpp"
#include "builtins/zstd/families.hpp"
#include "core/bits/iodata.hpp"
#include "core/map/map.hpp"

namespace clause::zstd {
namespace {

/// As in OTP, a header that is cut short is no error. Its fields are zero.
Result header_of(Context &context, IoData frame) {
    Heap &heap = context.heap;
    ZSTD_FrameHeader header{};
    TRY(from_status(context, ZSTD_getFrameHeader(&header, frame.data(), frame.size())));
    const bool has_size = header.frameContentSize != ZSTD_CONTENTSIZE_UNKNOWN;
    const Term pairs[] = {
        "frameType"_atom,
        header.frameType == ZSTD_frame ? "ZSTD_frame"_atom : "ZSTD_skippableFrame"_atom,
        "frameContentSize"_atom,
        has_size ? heap.make_unsigned(header.frameContentSize) : "undefined"_atom,
        "windowSize"_atom,
        heap.make_unsigned(header.windowSize),
        "blockSizeMax"_atom,
        Term::small(header.blockSizeMax),
        "headerSize"_atom,
        Term::small(header.headerSize),
        "dictID"_atom,
        Term::small(header.dictID),
        "checksumFlag"_atom,
        Term::boolean(header.checksumFlag != 0),
    };
    return heap.tuple("ok"_atom, TRY(make_map(heap, pairs)));
}

Term dictionary_of(IoData frame) { return Term::small(ZSTD_getDictID_fromFrame(frame.data(), frame.size())); }

constexpr BuiltinEntry kEntries[] = {
    nif<header_of>("zstd", "get_frame_header_nif"),
    nif<dictionary_of>("zstd", "getDictId_fromFrame_nif"),
};

}  // namespace
}  // namespace clause::zstd

clause::BuiltinTable clause::zstd_frame_builtins() { return zstd::kEntries; }
