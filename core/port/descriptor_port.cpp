// Ports on descriptors that the runtime was started with. They are shared with other programs, so they stay
// in blocking mode: one is read when it has input, and written to as standard output is.
#include "core/host/host.hpp"
#include "core/host/input.hpp"
#include "core/host/programs.hpp"
#include "core/port/stream_port.hpp"

namespace clause {
namespace {

struct Reader final : ResourceOf<Reader> {
    explicit Reader(PortId id) : port(id) {}

    PortId port;
};

class DescriptorPort final : public StreamPort {
  public:
    DescriptorPort(Port &port, Descriptor input, Descriptor output, BusyLimits limits)
        : StreamPort(port, limits),
          input_(input),
          output_(output),
          reader_(Counted<Reader>::adopt(new Reader(port.id()))) {
        if (port.options.has_input) await_readable();
    }

    void stop() override { stop_listening(*reader_); }

  private:
    Outcome read(std::span<std::uint8_t> buffer) override {
        return host().read(input_, buffer, FileSystem::kAtPosition);
    }
    Outcome write(std::span<const IoChunk> chunks) override {
        std::int64_t size = 0;
        for (const IoChunk &chunk : chunks) {
            const HostError error = host().write_all(output_, chunk.bytes, FileSystem::kAtPosition);
            if (error != HostError::none) return error;
            size += std::int64_t(chunk.bytes.size());
        }
        return size;
    }
    void await_readable() override {
        listen_for_input(input_, *reader_,
                         [](Resource &reader) { report_readable(static_cast<Reader &>(reader).port); });
    }
    /// Every write is whole.
    void await_writable() override {}

    Descriptor input_;
    Descriptor output_;
    Counted<Reader> reader_;
};

}  // namespace

Started start_on_descriptors(Port &port, Descriptor input, Descriptor output, const StreamOptions &options) {
    return new DescriptorPort(port, input, output, options.limits);
}

}  // namespace clause
