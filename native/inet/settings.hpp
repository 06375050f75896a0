// The options of a socket that the driver keeps. Their names are those of inet:setopts/2.
#pragma once

#include <optional>

#include "native/inet/protocol.hpp"
#include "native/inet/wire.hpp"

namespace clause::inet {

struct Settings {
    /// These read or write the value. They give nothing, and do nothing, for an option that is not one of
    /// these. Otherwise they tell whether it was valid.
    std::optional<bool> set(Option option, Reader &reader, SocketType type);
    std::optional<bool> get(Option option, Writer &writer, SocketType type) const;

    /// The system's buffer has been set, which `buffer` follows upwards unless it has been chosen.
    void follow_system_buffer(std::int32_t size, SocketType type);
    /// Those that an accepted connection starts with.
    Settings inherited() const;

    std::int32_t buffer = 9216;
    std::int32_t header = 0;
    std::int32_t packet = 0;
    std::int32_t packet_size = 0;
    std::int32_t line_delimiter = '\n';
    std::int32_t is_binary = 0;
    std::int32_t delivers_terms = 1;
    std::int32_t exit_on_close = 1;
    std::int32_t high_watermark = 8192;
    std::int32_t low_watermark = 4096;
    std::int32_t high_msgq_watermark = 8192;
    std::int32_t low_msgq_watermark = 4096;
    std::int32_t send_timeout = -1;
    std::int32_t send_timeout_close = 0;
    std::int32_t delay_send = 0;
    std::int32_t show_econnreset = 0;
    std::int32_t read_ahead = 1;
    std::int32_t read_packets = 5;
    std::int32_t debug = 0;
    bool has_chosen_buffer = false;
    bool may_linger = false;  ///< The system may have been told to.
};

}  // namespace clause::inet
