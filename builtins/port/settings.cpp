#include "builtins/port/settings.hpp"

#include <algorithm>

#include "builtins/io/native_text.hpp"
#include "builtins/options.hpp"
#include "core/number/arithmetic.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

/// For the option `line` without a length.
constexpr std::uint32_t kDefaultLineLength = 512;

bool read_limits(Term value, BusyLimits &limits) {
    if (value == "disabled"_atom) {
        limits = BusyLimits::disabled();
        return true;
    }
    if (!Tuple::has_arity(value, 2)) return false;
    limits.high = to_uint64(Tuple(value)[1]).value_or(0);
    limits.low = std::min(to_uint64(Tuple(value)[0]).value_or(0), limits.high);
    return limits.low != 0;
}

class SettingsReader {
  public:
    SettingsReader(Heap &heap, PortSettings &settings) : heap_(heap), settings_(settings) {}

    std::optional<Atom> read(Term options) {
        const bool is_valid = read_options(options, [this](Term option) {
            return Tuple::has_arity(option, 2) ? read_pair(Tuple(option)[0], Tuple(option)[1])
                                               : read_word(option);
        });
        PortOptions &port = settings_.port;
        if (!is_valid || (port.packet_bytes != 0 && port.line_length != 0)) return "badopt"_atom;
        if (!is_directory_valid_) return "badarg"_atom;
        port.has_input = settings_.program.pipes_output = names_in_ || !names_out_;
        port.has_output = settings_.program.pipes_input = names_out_ || !names_in_;
        return std::nullopt;
    }

  private:
    bool read_word(Term option) {
        if (option == "stream"_atom) {
            settings_.port.packet_bytes = 0;
        } else if (option == "line"_atom) {
            settings_.port.line_length = kDefaultLineLength;
        } else if (option == "use_stdio"_atom || option == "nouse_stdio"_atom) {
            settings_.program.uses_stdio = option == "use_stdio"_atom;
        } else {
            return read_flag(option, "binary"_atom, settings_.port.is_binary) ||
                   read_flag(option, "eof"_atom, settings_.port.reports_eof) ||
                   read_flag(option, "in"_atom, names_in_) || read_flag(option, "out"_atom, names_out_) ||
                   read_flag(option, "exit_status"_atom, settings_.stream.reports_exit) ||
                   read_flag(option, "stderr_to_stdout"_atom, settings_.program.merges_errors) ||
                   // These two are for Windows.
                   option == "hide"_atom || option == "overlapped_io"_atom;
        }
        return true;
    }

    bool read_pair(Term name, Term value) {
        if (name == "packet"_atom) {
            settings_.port.packet_bytes = value.small_value();
            return value == Term::small(1) || value == Term::small(2) || value == Term::small(4);
        }
        if (name == "line"_atom) {
            settings_.port.line_length = std::min<std::int64_t>(value.small_value(), INT32_MAX);
            return value.is_small() && value.small_value() > 0;
        }
        if (name == "cd"_atom) {
            const std::optional<std::string> directory = to_system_text(heap_, value);
            is_directory_valid_ = directory.has_value();
            settings_.program.directory = directory.value_or("");
            return true;
        }
        if (name == "args"_atom || name == "arg0"_atom) settings_.has_arguments = true;
        if (name == "args"_atom) return read_arguments(value);
        if (name == "arg0"_atom) return (settings_.first_argument = to_system_text(heap_, value)).has_value();
        if (name == "env"_atom) return read_options(value, [this](Term each) { return read_variable(each); });
        if (name == "parallelism"_atom) return read_boolean(value, settings_.port.is_parallel);
        if (name == "busy_limits_port"_atom) return read_limits(value, settings_.stream.limits);
        // No command ever waits in a queue of messages.
        BusyLimits unused;
        return name == "busy_limits_msgq"_atom && read_limits(value, unused);
    }

    bool read_arguments(Term list) {
        settings_.program.arguments.clear();
        return read_options(list, [this](Term argument) {
            std::optional<std::string> text = to_system_text(heap_, argument);
            if (text) settings_.program.arguments.push_back(std::move(*text));
            return text.has_value();
        });
    }

    /// An empty value removes the variable, as `false` does.
    bool read_variable(Term pair) {
        if (!Tuple::has_arity(pair, 2)) return false;
        const Term given = Tuple(pair)[1];
        const std::optional<std::string> name = to_native_text(Tuple(pair)[0]);
        const std::optional<std::string> value = to_native_text(given == "false"_atom ? Term::nil() : given);
        if (!name || !value || name->contains('=')) return false;
        settings_.program.environment.push_back(*name + "=" + *value);
        return true;
    }

    Heap &heap_;
    PortSettings &settings_;
    bool names_in_ = false;
    bool names_out_ = false;
    bool is_directory_valid_ = true;
};

}  // namespace

std::optional<Atom> read_port_settings(Heap &heap, Term options, PortSettings &settings) {
    return SettingsReader(heap, settings).read(options);
}

std::optional<std::string> to_system_text(Heap &heap, Term text) {
    return to_native_name(heap, text.is_atom() ? make_characters(heap, Atom(text).text()) : text);
}

}  // namespace clause
