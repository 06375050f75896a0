// The queue of a driver's port, and a NIF's I/O queue: pieces of binaries, laid out as writev wants them.
#pragma once

#include <vector>

#include "native/abi/abi.hpp"

namespace clause {

/// A vector as C code gives it. A piece that lies in no binary has a null one.
struct PieceVector {
    std::span<const SysIOVec> pieces;
    ErlDrvBinary *const *binaries;

    static PieceVector of(const ErlIOVec &vector) {
        return {{vector.iov, std::size_t(vector.vsize)}, vector.binv};
    }

    /// Calls `visit` with each IoChunk that is left after `skipped` bytes. False if there are fewer.
    template <class Visit>
    bool for_each_after(std::size_t skipped, Visit visit) const {
        std::size_t index = 0;
        for (; index < pieces.size() && pieces[index].iov_len <= skipped; ++index)
            skipped -= pieces[index].iov_len;
        for (; index < pieces.size(); ++index) {
            const ByteSpan bytes = byte_span(pieces[index].iov_base, pieces[index].iov_len);
            visit(IoChunk{bytes.subspan(std::exchange(skipped, 0)),
                          binaries == nullptr ? nullptr : as_blob(binaries[index])});
        }
        return skipped == 0;
    }
};

class IoQueue {
  public:
    IoQueue() = default;
    IoQueue(const IoQueue &) = delete;
    IoQueue &operator=(const IoQueue &) = delete;
    ~IoQueue() { (void)drop(size_); }

    /// In bytes.
    std::size_t size() const { return size_; }
    int piece_count() const { return int(pieces_.size() - first_); }
    /// These two are parallel, and last until the queue changes. Null if it is empty.
    SysIOVec *pieces() { return size_ == 0 ? nullptr : &pieces_[first_]; }
    ErlDrvBinary **binaries() { return size_ == 0 ? nullptr : &binaries_[first_]; }

    /// These share the chunk's blob, or else copy its bytes.
    void push_back(IoChunk chunk);
    void push_front(IoChunk chunk);
    /// From the front. False, with nothing dropped, if there are fewer bytes.
    [[nodiscard]] bool drop(std::size_t bytes);

  private:
    void store(std::size_t index, IoChunk chunk);

    std::vector<SysIOVec> pieces_;
    std::vector<ErlDrvBinary *> binaries_;
    std::size_t first_ = 0;  ///< What comes before is free.
    std::size_t size_ = 0;
};

}  // namespace clause
