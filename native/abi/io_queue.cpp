#include "native/abi/io_queue.hpp"

namespace clause {

void IoQueue::store(std::size_t index, IoChunk chunk) {
    const std::size_t size = chunk.bytes.size();
    if (chunk.blob != nullptr) {
        chunk.blob->retain();
    } else {
        chunk.blob = copy_to_blob(chunk.bytes, size);
        if (chunk.blob == nullptr) panic("out of memory");
        chunk.bytes = {chunk.blob->data(), size};
    }
    pieces_[index] = {reinterpret_cast<char *>(const_cast<std::uint8_t *>(chunk.bytes.data())), size};
    binaries_[index] = as_driver_binary(chunk.blob);
    size_ += size;
}

void IoQueue::push_back(IoChunk chunk) {
    if (chunk.bytes.empty()) return;
    if (pieces_.size() == pieces_.capacity() && first_ > pieces_.size() / 2) {
        pieces_.erase(pieces_.begin(), pieces_.begin() + first_);
        binaries_.erase(binaries_.begin(), binaries_.begin() + first_);
        first_ = 0;
    }
    pieces_.emplace_back();
    binaries_.emplace_back();
    store(pieces_.size() - 1, chunk);
}

void IoQueue::push_front(IoChunk chunk) {
    if (chunk.bytes.empty()) return;
    if (first_ == 0) {
        first_ = pieces_.size() / 2 + 1;
        pieces_.insert(pieces_.begin(), first_, {});
        binaries_.insert(binaries_.begin(), first_, nullptr);
    }
    store(--first_, chunk);
}

bool IoQueue::drop(std::size_t bytes) {
    if (bytes > size_) return false;
    size_ -= bytes;
    for (; bytes != 0 && bytes >= pieces_[first_].iov_len; ++first_) {
        bytes -= pieces_[first_].iov_len;
        as_blob(binaries_[first_])->release();
    }
    if (bytes != 0) pieces_[first_] = {pieces_[first_].iov_base + bytes, pieces_[first_].iov_len - bytes};
    return true;
}

}  // namespace clause
