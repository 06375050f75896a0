// What js/runtime calls. It never does so while the module is calling it.
#include <unistd.h>

#include <limits>

#include "builtins/builtins.hpp"
#include "core/boot/boot.hpp"
#include "core/host/events.hpp"
#include "core/interpreter/tiering.hpp"
#include "core/scheduler/scheduler.hpp"
#include "wasm_glue/web/answers.hpp"
#include "wasm_glue/web/assets/extensions.hpp"
#include "wasm_glue/web/assets/packs.hpp"
#include "wasm_glue/web/warm_start.hpp"

namespace clause {
namespace {

constexpr double kNanosecondsPerMillisecond = 1e6;

class EngineInstaller final : public CodeInstaller {
  public:
    std::uint32_t install(std::span<const std::uint8_t> wasm, std::uint32_t count) override {
        return js::install_code(wasm.data(), wasm.size(), count);
    }
    void uninstall(std::uint32_t first, std::uint32_t count) override { js::uninstall_code(first, count); }
};

constinit EngineInstaller installer;

/// Empty arguments count too.
std::vector<std::string> take_arguments() {
    const std::string list = js::take_offered(js::arguments());
    std::vector<std::string> arguments;
    for (size_t start = 0; start < list.size(); start += arguments.back().size() + 1) {
        arguments.emplace_back(list.c_str() + start);
    }
    return arguments;
}

/// The first call also registers the builtins. In a warm memory that has been done.
std::optional<Archive> &library() {
    static auto *const opened = [] {
        register_all_builtins();
        expect_extensions();
        return new std::optional(open_packs(js::take_offered(js::library())));
    }();
    return *opened;
}

}  // namespace

/// Gives the end of the memory in use.
[[clang::export_name("clause_warm_up")]] void *warm_up_from_javascript(js::Offer functions) {
    const std::string list = js::take_offered(functions);
    const std::optional<Archive> &archive = library();
    if (!archive) panic("boot.pack is damaged");
    set_tier(Tier::adaptive, &installer);
    prepare_ahead(*archive, list);
    return sbrk(0);
}

[[clang::export_name("clause_boot")]] void boot_from_javascript() {
    const BootSettings settings{
        .arguments = take_arguments(), .library = std::move(library()), .installer = &installer};
    if (const std::optional<int> status = boot(settings)) js::halted(*status);
}

/// Runs for about `milliseconds` at most, and gives the milliseconds until there is more to do.
[[clang::export_name("clause_step")]] double step_from_javascript(double milliseconds) {
    const auto slice = std::int64_t(milliseconds * kNanosecondsPerMillisecond);
    const StepOutcome outcome = step(host().monotonic_nanoseconds() + slice);
    if (outcome.state == StepOutcome::State::halted) js::halted(outcome.status);
    if (outcome.state != StepOutcome::State::idle) return 0;
    if (outcome.wake_at == StepOutcome::kNever) return std::numeric_limits<double>::infinity();
    return double(outcome.wake_at - host().monotonic_nanoseconds()) / kNanosecondsPerMillisecond;
}

[[clang::export_name("clause_report_input")]] void input_from_javascript(Descriptor stream) {
    report_input(stream);
}

[[clang::export_name("clause_report_room")]] void room_from_javascript(Descriptor stream) {
    report_room(stream);
}

[[clang::export_name("clause_report_signal")]] void signal_from_javascript(int signal) {
    report_signal(OsSignal(signal));
}

}  // namespace clause
