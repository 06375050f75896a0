// The driver of programs and of descriptors: packets and a queue over a stream of bytes each way.
#pragma once

#include "core/host/file_system.hpp"
#include "core/port/output_queue.hpp"
#include "core/port/port.hpp"

namespace clause {

/// The port is busy from when its queue reaches `high` bytes until that is below `low`.
struct BusyLimits {
    std::uint64_t low = 4096;
    std::uint64_t high = 8192;

    static constexpr BusyLimits disabled() { return {UINT64_MAX, UINT64_MAX}; }
};

struct StreamOptions {
    BusyLimits limits;
    bool reports_exit = false;
};

/// It is not registered, and its ports are not started by a command.
Driver &stream_driver();

class StreamPort : public DriverInstance {
  public:
    void output(const IoVector &data) final;
    std::size_t queued_bytes() const final { return queue_.size(); }

    void on_readable();
    void on_writable();

  protected:
    StreamPort(Port &port, BusyLimits limits) : port_(port), limits_(limits) {}

    /// As in ProgramHost.
    virtual Outcome read(std::span<std::uint8_t> buffer) = 0;
    virtual Outcome write(std::span<const IoChunk> chunks) = 0;
    virtual void await_readable() = 0;
    virtual void await_writable() = 0;
    virtual void on_end() { port_.end_input(); }

    Port &port_;

  private:
    void send(std::span<const IoChunk> chunks, std::size_t size);
    void fail(HostError error);
    void take_packets(ByteSpan bytes);
    void add_to_packet(std::size_t bytes);

    BusyLimits limits_;
    OutputQueue queue_;
    std::uint8_t header_bytes_ = 0;  ///< How much of the next packet's length has come.
    std::uint32_t length_ = 0;
    Counted<Blob> packet_;  ///< One that did not come all at once.
    std::size_t filled_ = 0;
};

/// {fd, Input, Output}. The descriptors stay open when the port closes.
Started start_on_descriptors(Port &port, Descriptor input, Descriptor output, const StreamOptions &options);

}  // namespace clause
