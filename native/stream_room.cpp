#include "native/stream_room.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "posix/posix_files.hpp"

namespace clause {
namespace {

/// A pipe that polls as writable has room for this much.
constexpr std::size_t kSureRoom = PIPE_BUF;
/// In a socket, even the least write takes the room of a longer one.
constexpr std::size_t kLeastRoomTaken = 64;

Mutex room_mutex;
Descriptor polled_stream = -1;
std::size_t room = 0;  ///< What is left of that which the latest poll has vouched for.

}  // namespace

std::size_t take_room(Descriptor stream, std::size_t wanted) {
    static const bool kIsFile[] = {false, is_regular(kStandardOutput), is_regular(kStandardError)};
    if (std::size_t(stream) < std::size(kIsFile) && kIsFile[stream]) return wanted;
    const std::size_t size = std::min(wanted, kSureRoom);
    const std::size_t taken = std::max(size, kLeastRoomTaken);
    const Lock lock(room_mutex);
    if (stream != polled_stream || room < taken) {
        if (!is_ready(stream, POLLOUT, 0)) return 0;
        polled_stream = stream;
        // A terminal can be stopped at any moment, with ^S.
        room = isatty(stream) != 0 ? taken : kSureRoom;
    }
    room -= taken;
    return size;
}

}  // namespace clause
