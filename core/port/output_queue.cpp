#include "core/port/output_queue.hpp"

#include <algorithm>

namespace clause {

bool OutputQueue::add(std::span<const IoChunk> chunks, std::size_t skipped) {
    for (IoChunk chunk : chunks) {
        const std::size_t gone = std::min(skipped, chunk.bytes.size());
        skipped -= gone;
        chunk.bytes = chunk.bytes.subspan(gone);
        if (chunk.bytes.empty()) continue;
        if (chunk.bytes.size() > SIZE_MAX - size_) return false;
        if (chunk.blob != nullptr) {
            chunk.blob->retain();
        } else {
            chunk.blob = Blob::create(chunk.bytes.size());
            if (chunk.blob == nullptr) return false;
            std::ranges::copy(chunk.bytes, chunk.blob->data());
            chunk.bytes = {chunk.blob->data(), chunk.bytes.size()};
        }
        chunks_.push_back(chunk);
        size_ += chunk.bytes.size();
    }
    return true;
}

void OutputQueue::drop(std::size_t bytes) {
    size_ -= bytes;
    for (; bytes != 0 && bytes >= chunks_[first_].bytes.size(); ++first_) {
        bytes -= chunks_[first_].bytes.size();
        chunks_[first_].blob->release();
    }
    if (bytes != 0) chunks_[first_].bytes = chunks_[first_].bytes.subspan(bytes);
    if (first_ * 2 < chunks_.size()) return;
    chunks_.erase(chunks_.begin(), chunks_.begin() + std::ptrdiff_t(std::exchange(first_, 0)));
}

}  // namespace clause
