// Ports on descriptors that the runtime was started with. They are shared with other programs, so they stay
// in blocking mode: one is read when it has input, and written to as standard output is.
#include "core/host/host.hpp"
#include "core/host/input.hpp"
#include "core/host/programs.hpp"
#include "core/port/stream_port.hpp"

namespace clause {
namespace {

struct Watcher final : ResourceOf<Watcher> {
    explicit Watcher(PortId id) : port(id) {}

    PortId port;
};

class DescriptorPort final : public StreamPort {
  public:
    DescriptorPort(Port &port, Descriptor input, Descriptor output, BusyLimits limits)
        : StreamPort(port, limits),
          input_(input),
          output_(output),
          reader_(Counted<Watcher>::adopt(new Watcher(port.id()))),
          writer_(Counted<Watcher>::adopt(new Watcher(port.id()))) {
        if (port.options.has_input) await_readable();
    }

    void stop() override {
        stop_listening(*reader_);
        stop_listening(*writer_);
    }

  private:
    Outcome read(std::span<std::uint8_t> buffer) override {
        return host().read(input_, buffer, FileSystem::kAtPosition);
    }
    Outcome write(std::span<const IoChunk> chunks) override {
        std::int64_t size = 0;
        for (const IoChunk &chunk : chunks) {
            for (ByteSpan rest = chunk.bytes; !rest.empty();) {
                const Outcome count = host().write_at_once(output_, rest);
                if (count.failed()) return size > 0 ? size : count;
                size += count.value();
                rest = rest.subspan(count.value());
            }
        }
        return size;
    }
    void await_readable() override {
        listen_for(Readiness::input, input_, *reader_,
                   [](Resource &reader) { report_readable(static_cast<Watcher &>(reader).port); });
    }
    void await_writable() override {
        listen_for(Readiness::room, output_, *writer_,
                   [](Resource &writer) { report_writable(static_cast<Watcher &>(writer).port); });
    }

    Descriptor input_;
    Descriptor output_;
    Counted<Watcher> reader_;
    Counted<Watcher> writer_;
};

}  // namespace

Started start_on_descriptors(Port &port, Descriptor input, Descriptor output, const StreamOptions &options) {
    return new DescriptorPort(port, input, output, options.limits);
}

}  // namespace clause
