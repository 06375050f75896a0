#include "core/port/stream_port.hpp"

#include <algorithm>

#include "core/support/work_stack.hpp"

namespace clause {
namespace {

/// What a pipe holds.
constexpr std::size_t kReadBytes = 65536;

class StreamDriver final : public Driver {
  public:
    StreamDriver() : Driver("spawn") {}
    Started start(Port & /*port*/, const std::string & /*command*/) override { return "badarg"_atom; }
};

}  // namespace

Driver &stream_driver() {
    [[clang::no_destroy]] static StreamDriver driver;
    return driver;
}

void StreamPort::fail(HostError error) {
    queue_.drop(queue_.size());
    port_.exit(Atom::intern(name_of(error)));
}

void StreamPort::output(const IoVector &data) {
    const unsigned width = port_.options.packet_bytes;
    if (!port_.options.has_output) return fail(HostError::ebadf);
    if (width == 0) return send(data.chunks, data.size);
    if (std::uint64_t{data.size} >> (8 * width) != 0) return fail(HostError::einval);
    const std::uint32_t length = std::byteswap(std::uint32_t(data.size));
    WorkStack<IoChunk> chunks;
    chunks.push({ByteSpan(reinterpret_cast<const std::uint8_t *>(&length), sizeof length).last(width)});
    for (const IoChunk &chunk : data.chunks) chunks.push(chunk);
    send({chunks.data(), chunks.size()}, width + data.size);
}

void StreamPort::send(std::span<const IoChunk> chunks, std::size_t size) {
    std::size_t sent = 0;
    if (queue_.size() == 0 && size != 0) {
        const Outcome written = write(chunks);
        if (written.failed() && written.error() != HostError::eagain) return fail(written.error());
        if (!written.failed()) sent = written.value();
        if (sent == size) return;
        await_writable();
    }
    if (!queue_.add(chunks, sent)) return fail(HostError::enomem);
    if (queue_.size() >= limits_.high) port_.set_busy(true);
}

void StreamPort::on_writable() {
    if (queue_.size() == 0) return;
    const Outcome written = write(queue_.chunks());
    if (written.failed() && written.error() != HostError::eagain) return fail(written.error());
    if (!written.failed()) queue_.drop(written.value());
    if (queue_.size() < limits_.low) port_.set_busy(false);
    if (queue_.size() != 0) await_writable();
}

// A port that lingers reads on, and drops what it reads: its program may write before it reads any more.
void StreamPort::on_readable() {
    std::uint8_t buffer[kReadBytes];
    const Outcome count = read(packet_ ? std::span(packet_->data(), length_).subspan(filled_) : buffer);
    if (count.error() == HostError::eagain) return await_readable();
    if (count.failed()) return fail(count.error());
    if (count.value() == 0) return port_.is_open() ? on_end() : void();
    if (packet_) {
        add_to_packet(count.value());
    } else if (port_.options.packet_bytes != 0) {
        take_packets({buffer, std::size_t(count.value())});
    } else {
        port_.send_data({buffer, std::size_t(count.value())});
    }
    await_readable();
}

void StreamPort::take_packets(ByteSpan bytes) {
    while (!bytes.empty()) {
        length_ = length_ << 8 | bytes.front();
        bytes = bytes.subspan(1);
        if (++header_bytes_ < port_.options.packet_bytes) continue;
        header_bytes_ = 0;
        if (bytes.size() < length_) {
            packet_ = Counted<Blob>::adopt(Blob::create(length_));
            if (!packet_) return fail(HostError::enomem);
            std::ranges::copy(bytes, packet_->data());
            filled_ = bytes.size();
            return;
        }
        port_.send_data(bytes.first(length_));
        bytes = bytes.subspan(std::exchange(length_, 0));
    }
}

void StreamPort::add_to_packet(std::size_t bytes) {
    filled_ += bytes;
    if (filled_ < length_) return;
    port_.send_data({packet_->data(), std::exchange(length_, 0)}, {}, packet_.get());
    packet_ = {};
}

}  // namespace clause
