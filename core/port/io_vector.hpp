// Bytes on their way out through a port, in pieces, so that large binaries are never copied.
#pragma once

#include <optional>
#include <span>

#include "core/memory/counted.hpp"
#include "core/memory/shared_object.hpp"

namespace clause {

class Bitstring;
class Heap;

using ByteSpan = std::span<const std::uint8_t>;

/// Never empty. The bytes last for the call, or for as long as `blob`, if there is one, is retained.
struct IoChunk {
    ByteSpan bytes;
    Blob *blob = nullptr;
};

struct IoVector {
    std::span<const IoChunk> chunks;
    std::size_t size = 0;  ///< In bytes.
};

/// Null for a bitstring that lies on the heap, or in a resource.
Blob *blob_of(Bitstring bits);

/// It lasts until the next safepoint of `heap`. Empty if `iodata` is none, or memory ran out.
std::optional<IoVector> gather_iodata(Heap &heap, Term iodata);

/// Whether gathering `iodata` would take more than a time slice, so that it should be flattened in portions.
bool is_long_to_gather(Term iodata);

/// A binary of `bytes`, which lie in `blob`. It shares the blob unless it is small.
Term make_binary_in(Heap &heap, Blob &blob, ByteSpan bytes);

}  // namespace clause
