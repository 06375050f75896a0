// The JavaScript host. Every call goes to js/runtime, which passes it on to Node or the browser.
#include <utility>

#include "core/host/host.hpp"
#include "core/host/zone_rule.hpp"
#include "wasm_glue/web/answers.hpp"

namespace clause {
namespace {

using js::append_offered;
using js::error_of;
using js::outcome_of;

/// The whole milliseconds are scaled as an integer: a double cannot count today's nanoseconds.
std::int64_t to_nanoseconds(double milliseconds) {
    const auto whole = std::int64_t(milliseconds);
    return whole * 1'000'000 + std::int64_t((milliseconds - double(whole)) * 1e6);
}

class WebHost final : public Host {
  public:
    std::int64_t monotonic_nanoseconds() override { return to_nanoseconds(js::monotonic_milliseconds()); }
    std::int64_t system_nanoseconds() override { return to_nanoseconds(js::system_milliseconds()); }
    std::int64_t cpu_nanoseconds() override { return to_nanoseconds(js::cpu_milliseconds()); }
    LocalZone local_zone_at(std::int64_t posix_seconds) override {
        if (const std::optional<LocalZone> by_rule = zone_by_environment(posix_seconds)) return *by_rule;
        std::int32_t zone[2];
        js::local_zone_at(double(posix_seconds), zone);
        return {zone[0], zone[1] != 0};
    }

    SystemDescription describe_system() override {
        std::int32_t numbers[5];
        std::string name = js::take_offered(js::describe_system(numbers));
        return {std::move(name), {numbers[0], numbers[1], numbers[2]}, numbers[3], numbers[4]};
    }
    std::string environment() override { return js::take_offered(js::environment()); }

    void watch_input(Descriptor stream) override { js::watch_input(stream); }
    void watch_room(Descriptor stream) override { js::watch_room(stream); }
    Outcome write_at_once(Descriptor stream, std::span<const std::uint8_t> bytes) override {
        return outcome_of(js::write_at_once(stream, bytes.data(), bytes.size()));
    }
    bool is_terminal(Descriptor stream) override { return js::is_terminal(stream); }
    HostError terminal_size(Descriptor stream, TerminalSize &size) override {
        std::int32_t numbers[2]{};
        const HostError error = error_of(js::terminal_size(stream, numbers));
        size = {numbers[0], numbers[1]};
        return error;
    }
    HostError set_terminal_mode(TerminalMode mode) override {
        return error_of(js::set_terminal_mode(int(mode)));
    }
    void set_signal_action(OsSignal signal, SignalAction action) override {
        js::set_signal_action(int(signal), int(action));
    }

    Outcome open(const char *path, unsigned flags) override { return outcome_of(js::open(path, flags)); }
    HostError close(Descriptor file) override { return error_of(js::close(file)); }
    Outcome read(Descriptor file, std::span<std::uint8_t> buffer, std::int64_t offset) override {
        return outcome_of(js::read(file, buffer.data(), buffer.size(), double(offset)));
    }
    Outcome write(Descriptor file, std::span<const std::uint8_t> bytes, std::int64_t offset) override {
        return outcome_of(js::write(file, bytes.data(), bytes.size(), double(offset)));
    }
    Outcome seek(Descriptor file, std::int64_t offset, Whence whence) override {
        return outcome_of(js::seek(file, double(offset), int(whence)));
    }
    HostError truncate(Descriptor file, std::int64_t size) override {
        return error_of(js::truncate(file, double(size)));
    }
    HostError allocate(Descriptor file, std::int64_t offset, std::int64_t size) override {
        return error_of(js::extend(file, double(offset) + double(size)));
    }
    HostError sync(Descriptor file, bool data_only) override { return error_of(js::sync(file, data_only)); }
    HostError status_of_open(Descriptor file, FileStatus &status) override {
        return error_of(js::status_of_open(file, status));
    }

    HostError status(const char *path, Links links, FileStatus &status) override {
        return error_of(js::status(path, links == Links::follow, status));
    }
    HostError list_directory(const char *path, std::string &names) override {
        return append_offered(js::list_directory(path), names);
    }
    HostError read_link(const char *path, std::string &target) override {
        target.clear();
        return append_offered(js::read_link(path), target);
    }
    HostError make_directory(const char *path) override { return error_of(js::make_directory(path)); }
    HostError remove_directory(const char *path) override { return error_of(js::remove_directory(path)); }
    HostError remove_file(const char *path) override { return error_of(js::remove_file(path)); }
    HostError rename(const char *from, const char *to) override { return error_of(js::rename(from, to)); }
    HostError make_hard_link(const char *existing, const char *path) override {
        return error_of(js::make_hard_link(existing, path));
    }
    HostError make_symbolic_link(const char *target, const char *path) override {
        return error_of(js::make_symbolic_link(target, path));
    }
    HostError set_permissions(const char *path, std::uint32_t mode) override {
        return error_of(js::set_permissions(path, mode));
    }
    HostError set_owner(const char *path, std::int32_t user, std::int32_t group) override {
        return error_of(js::set_owner(path, user, group));
    }
    HostError set_times(const char *path, std::int64_t access_time, std::int64_t modification_time) override {
        return error_of(js::set_times(path, double(access_time), double(modification_time)));
    }
    HostError current_directory(std::string &path) override {
        path.clear();
        return append_offered(js::current_directory(), path);
    }
    HostError change_directory(const char *path) override { return error_of(js::change_directory(path)); }
};

constinit WebHost web_host;

}  // namespace

Host &host() { return web_host; }

}  // namespace clause
