// The output that a port has taken and not yet written. Large binaries in it are shared.
#pragma once

#include <vector>

#include "core/port/io_vector.hpp"

namespace clause {

class OutputQueue {
  public:
    OutputQueue() = default;
    OutputQueue(const OutputQueue &) = delete;
    OutputQueue &operator=(const OutputQueue &) = delete;
    ~OutputQueue() { drop(size_); }

    std::size_t size() const { return size_; }
    std::span<const IoChunk> chunks() const { return std::span(chunks_).subspan(first_); }

    /// Adds all but the first `skipped` bytes. False if memory ran out.
    [[nodiscard]] bool add(std::span<const IoChunk> chunks, std::size_t skipped = 0);
    /// From the front.
    void drop(std::size_t bytes);

  private:
    std::vector<IoChunk> chunks_;  ///< From first_ on, each holds a reference to its blob.
    std::size_t first_ = 0;
    std::size_t size_ = 0;
};

}  // namespace clause
