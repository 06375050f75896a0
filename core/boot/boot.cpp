#include "core/boot/boot.hpp"

#include <algorithm>

#include "core/boot/command_line.hpp"
#include "core/builtin/registry.hpp"
#include "core/code/literal_release.hpp"
#include "core/code/loader.hpp"
#include "core/host/host.hpp"
#include "core/host/machine_memory.hpp"
#include "core/host/mounts.hpp"
#include "core/host/os_signals.hpp"
#include "core/memory/allocator.hpp"
#include "core/memory/budget.hpp"
#include "core/port/program_port.hpp"
#include "core/process/process.hpp"
#include "core/scheduler/crew.hpp"
#include "core/support/text.hpp"
#include "core/term/bitstring.hpp"

namespace clause {
namespace {

constexpr int kUsageStatus = 2;
constexpr int kInternalErrorStatus = 70;
/// The rest of the 4 GB is for overdrafts.
constexpr std::uint64_t kMostWasmMemory = std::uint64_t{3584} << 20;
/// Enough for a script's first three lines.
constexpr std::size_t kScriptHeaderBytes = 8192;

constexpr std::string_view kVersion = "Clause 0.1.0 (Erlang/OTP 29)\n";
constexpr std::string_view kUsage = R"(Usage: clause [FLAG...] FILE [ARG...]   run a program, as escript does
       clause [FLAG...] APP [ARG...]    run a project directory, an application or a module
       clause [FLAG...]                 start the system, as erl does
       clause compile [OPTION...] FILE...   compile, as erlc does
       clause test [PROJECT] [MODULE...]    run a project's EUnit tests
       clause build APP [-o FILE]           make one file of it; see clause build --help
       clause licenses                      print the notices of OTP and the libraries inside

FILE is Erlang source, a .beam file or an escript; "-" reads it from standard input.
It starts at main/1, which gets the ARGs, or else at main/0 or start/0.

  -pa DIR..., -pz DIR...     add to the front or the end of the code path
  -eval EXPRESSIONS          evaluate them after boot
  -s MODULE [FUNCTION ARG...]    call it after boot, with a list of atoms
  -run MODULE [FUNCTION ARG...]  the same, with a list of strings
  -noshell                   start no shell
  -noinput                   start no shell, and never read standard input
  -config FILE               read application settings from FILE.config
  -APPLICATION KEY VALUE     set one application setting
  -extra ARG...              leave the rest to init:get_plain_arguments/0
  +Bc, +Bd, +Bi              let ^C interrupt the shell, end the program (as it does a script), or do
                             nothing; by default it opens the break menu
  +S COUNT[:ONLINE]          the scheduler threads of the native build; by default one per core
  --max-memory=SIZE          as in 512M or 2G; by default three quarters of the machine's memory, or
                             in WebAssembly 3584M. Whoever fills it is killed
  --max-atoms=COUNT          by default 1048576; one more ends the system with status 70
  --tier=TIER                interpreter, adaptive (compile hot code; the default) or compiled;
                             WASI runs only what was compiled ahead of time
  --no-accelerators          run OTP's own code for the library functions that Clause speeds up
  --gc-stress                collect garbage at every chance once the program has begun
  --help, --version

erl's other emulator flags are accepted. ERL_FLAGS holds further flags, and may name FILE.
ERL_LIBS lists further directories of applications.
)";

/// OTP also preloads the three modules behind `socket`. They are loaded here when they are first used.
constexpr std::string_view kPreloaded =
    "erts_code_purger erl_init init prim_buffer prim_eval prim_inet prim_file zlib prim_zip erl_prim_loader "
    "erlang erts_internal erl_tracer erts_literal_area_collector erts_trace_cleaner "
    "erts_dirty_process_signal_handler atomics counters persistent_term";

/// In embedded mode nothing is loaded on first use, so what the network needs is preloaded too.
constexpr std::string_view kSocketModules = "prim_net prim_socket socket_registry";

int complain(std::string_view message, int status) {
    host().print(kStandardError, "clause: " + std::string(message) + "\n");
    return status;
}

CommandLine read_command_line(const Words &arguments) {
    CommandLine line;
    const auto add_variable = [&](std::string_view name) {
        line.add(split_words(get_environment(name).value_or("")));
    };
    add_variable("ERL_AFLAGS");
    std::string program;
    if (read_regular_file(std::string(kLibraryRoot) + "/bin/program", program) == HostError::none) {
        line.add_built(program, arguments);
    } else {
        line.add(arguments);
    }
    add_variable("ERL_FLAGS");
    add_variable("ERL_ZFLAGS");
    // A script that cannot be read is reported by the code that runs it.
    std::string header;
    if (line.script && !line.is_built &&
        read_regular_file(*line.script, header, kScriptHeaderBytes) == HostError::none) {
        line.add(emulator_words_of_script(header));
    }
    return line;
}

/// As in "erts-17.0.1".
std::string find_erts_folder() {
    const Location applications = locate(std::string(kLibraryRoot) + "/lib");
    std::string names;
    applications.files->list_directory(applications.path.c_str(), names);
    for (const std::string_view name : split(names, '\0')) {
        if (name.starts_with("erts-")) return std::string(name);
    }
    return "erts";
}

/// Gives what went wrong, or an empty string.
std::string preload_modules(const std::string &application, std::string_view modules) {
    const std::string folder = std::string(kLibraryRoot) + "/lib/" + application + "/ebin/";
    std::string beam;
    for (const std::string_view module : split(modules, ' ')) {
        const std::string path = std::string(folder).append(module).append(".beam");
        const HostError outcome = read_regular_file(path, beam);
        const std::string error =
            outcome != HostError::none
                ? name_of(outcome)
                : load_preloaded({reinterpret_cast<const std::uint8_t *>(beam.data()), beam.size()});
        if (!error.empty()) return std::string("cannot load ").append(path).append(": ").append(error);
    }
    return {};
}

std::string preload_all(const Words &init_arguments) {
    const std::string erts = find_erts_folder();
    std::string error = preload_modules(erts, kPreloaded);
    if (error.empty()) error = preload_modules("clause", "clause_io");
    const Words flag = {"-mode", "embedded"};
    if (!error.empty() || std::ranges::search(init_arguments, flag).empty()) return error;
    const bool has_sockets = find_builtin("prim_socket"_atom, Atom::intern("nif_close"), 1) != nullptr;
    if (!has_sockets) return preload_modules("clause", "clause_names");
    error = preload_modules(erts, kSocketModules);
    return error.empty() ? preload_modules("clause", "clause_names clause_socket") : error;
}

Words installation_flags() {
    const std::string root(kLibraryRoot);
    Words flags = {"-root", root, "-bindir", root + "/bin", "-progname", "clause", "--"};
    if (const std::optional<std::string> home = get_environment("HOME")) {
        flags.insert(flags.end(), {"-home", *home, "--"});
    }
    return flags;
}

void choose_scheduler_counts(const CommandLine &line) {
    const auto resolve = [](int given, int most) {
        return std::clamp(given > 0 ? given : system_description().processors + given, 1, most);
    };
    const int count = resolve(line.schedulers, kMostSchedulers);
    set_scheduler_counts(count, resolve(line.schedulers_online, count));
}

void set_limits(const CommandLine &line) {
    if constexpr (kIsWasm) {
        budget::set_limit(std::min(line.max_memory.value_or(kMostWasmMemory), kMostWasmMemory));
    } else {
        budget::set_limit(line.max_memory ? *line.max_memory : machine_memory() / 4 * 3);
    }
    if (line.max_atoms) atom_table::limit = std::min<std::uint64_t>(*line.max_atoms, atom_table::kMaxAtoms);
    refill_memory_reserve();
}

void spawn_first_processes(const CommandLine &line) {
    Heap arena;
    ListBuilder arguments(arena);
    for (const Words &words : {installation_flags(), line.init_arguments()}) {
        for (const std::string &word : words) arguments.add(make_binary(arena, word));
    }
    spawn_system_process("erl_init"_atom, "start"_atom, arena.list({"init"_atom, arguments.finish()}));
    spawn_system_process("erts_code_purger"_atom, "start"_atom, Term::nil());
    const Term collector =
        spawn_system_process("erts_literal_area_collector"_atom, "start"_atom, Term::nil());
    if (!collector.is_none()) set_literal_collector(Pid(collector));
}

}  // namespace

std::optional<int> boot(const BootSettings &settings) {
    budget::give_credit();
    if (!mount_library(settings.library))
        return complain("the library archive is damaged", kInternalErrorStatus);
    const CommandLine line = read_command_line(settings.arguments);
    if (!line.error.empty()) return complain(line.error + "\nTry 'clause --help'.", kUsageStatus);
    if (line.request != CommandLine::Request::run) {
        host().print(kStandardOutput, line.request == CommandLine::Request::help ? kUsage : kVersion);
        return 0;
    }

    for (const auto &[name, value] : line.environment) set_environment(name, value);
    if (line.script) set_environment("ESCRIPT_NAME", *line.script);
    emulator_flags = line.emulator;
    if (kHasThreads) choose_scheduler_counts(line);
    set_tier(line.tier, settings.installer);
    set_limits(line);

    if (const std::string error = preload_all(line.init_arguments()); !error.empty())
        return complain(error, kInternalErrorStatus);
    handle_default_signals();
    spawn_first_processes(line);
    open_forker_port();
    return std::nullopt;
}

}  // namespace clause
