// What has been read from a stream and not yet delivered. An idle connection has no memory for it.
#pragma once

#include <algorithm>

#include "core/port/io_vector.hpp"

namespace clause::inet {

/// Bytes are only ever added after the last, so binaries can share those that have been taken.
class InputBuffer {
  public:
    ByteSpan bytes() const { return blob_ ? ByteSpan(blob_->data() + start_, end_ - start_) : ByteSpan(); }
    std::size_t size() const { return end_ - start_; }

    /// The blob, if a binary of `size` of its bytes would not keep much else alive.
    Blob *blob_to_share(std::size_t size) const {
        return size >= blob_->capacity() / 2 ? blob_.get() : nullptr;
    }

    /// Room for `wanted` more bytes, of which `grow` is told; null if there is no memory.
    std::uint8_t *room_for(std::size_t wanted) {
        const bool has_room = blob_ && blob_->capacity() - end_ >= wanted;
        return has_room || move({}, wanted) ? blob_->data() + end_ : nullptr;
    }
    void grow(std::size_t added) {
        end_ += added;
        drop(0);
    }
    void drop(std::size_t taken) {
        start_ += taken;
        if (start_ == end_) *this = {};
    }
    /// False if there is no memory.
    bool put_back(ByteSpan front) { return front.empty() || move(front, 0); }

  private:
    bool move(ByteSpan front, std::size_t spare) {
        const std::size_t total = front.size() + size();
        auto blob = Counted<Blob>::adopt(Blob::create(total + spare));
        if (!blob) return false;
        std::ranges::copy(bytes(), std::ranges::copy(front, blob->data()).out);
        blob_ = std::move(blob);
        start_ = 0;
        end_ = total;
        return true;
    }

    Counted<Blob> blob_;
    std::size_t start_ = 0;
    std::size_t end_ = 0;
};

}  // namespace clause::inet
