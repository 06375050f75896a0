// The options at the level `otp`, which the runtime keeps.
#include "native/socket/options.hpp"

namespace clause::sockets {
namespace {

enum OwnOption : std::uint16_t {
    debug = 1001,
    iow = 1002,
    controlling_process = 1003,
    rcvbuf = 1004,
    rcvctrlbuf = 1006,
    sndctrlbuf = 1007,
    fd = 1008,
    meta = 1009,
    use_registry = 1010,
    select_read = 1011,
    domain = 1999,
};

Result refuse_option(Context &context, std::int64_t option) {
    Heap &heap = context.heap;
    return context.error(invalid(heap, heap.tuple("otp_socket_option"_atom, Term::small(option))));
}

bool set_flag(bool &flag, Term value) {
    if (value.is_boolean()) flag = value.is_true();
    return value.is_boolean();
}

bool set_size(int &size, Term value, int usual) {
    const int wanted = value == "default"_atom ? usual : to_int(value).value_or(0);
    if (wanted > 0) size = wanted;
    return wanted > 0;
}

/// A size, or {Count, Size}.
bool set_buffer(Settings &settings, Term value) {
    const bool has_count = Tuple::has_arity(value, 2);
    const int count = has_count ? to_int(Tuple(value)[0]).value_or(-1) : 0;
    if (count < 0 ||
        !set_size(settings.buffer_bytes, has_count ? Tuple(value)[1] : value, Settings::kBufferBytes))
        return false;
    settings.most_buffers = count;
    return true;
}

}  // namespace

Result set_own_option(Process &caller, Socket &socket, std::int64_t option, Term value) {
    Heap &heap = caller.heap;
    Settings &settings = socket.settings;
    const auto answer = [&heap](bool is_set) { return is_set ? "ok"_atom : invalid(heap, "value"_atom); };
    if ((option == controlling_process || option == meta) && socket.owner() != caller.pid())
        return failure(heap, invalid(heap, "not_owner"_atom));
    switch (option) {
        case debug:
            return answer(set_flag(settings.debugs, value));
        case iow:
            return answer(set_flag(settings.reports_wraps, value));
        case select_read:
            return answer(set_flag(socket.selects_after_reading, value));
        case controlling_process:
            return answer(value.is_local_pid() && socket.give_to(Pid(value)));
        case rcvbuf:
            return answer(set_buffer(settings, value));
        case rcvctrlbuf:
            return answer(set_size(settings.receive_control_bytes, value, Settings::kControlBytes));
        case sndctrlbuf:
            return answer(set_size(settings.send_control_bytes, value, Settings::kControlBytes));
        case use_registry:
            if (value.is_boolean()) socket.use_registry(value.is_true());
            return answer(value.is_boolean());
        case meta: {
            StoredTerm copy(value);
            if (copy.get().is_none()) return out_of_memory();
            socket.meta = std::move(copy);
            return "ok"_atom;
        }
        default:
            return refuse_option(caller, option);
    }
}

Result get_own_option(Context &context, Socket &socket, std::int64_t option) {
    Heap &heap = context.heap;
    const Settings &settings = socket.settings;
    switch (option) {
        case debug:
            return success(heap, Term::boolean(settings.debugs));
        case iow:
            return success(heap, Term::boolean(settings.reports_wraps));
        case select_read:
            return success(heap, Term::boolean(socket.selects_after_reading));
        case controlling_process:
            return success(heap, socket.owner());
        case rcvbuf: {
            const Term size = Term::small(settings.buffer_bytes);
            const int count = settings.most_buffers;
            return success(heap, count == 0 ? size : heap.tuple(Term::small(count), size));
        }
        case rcvctrlbuf:
            return success(heap, Term::small(settings.receive_control_bytes));
        case sndctrlbuf:
            return success(heap, Term::small(settings.send_control_bytes));
        case use_registry:
            return success(heap, Term::boolean(settings.uses_registry));
        case meta:
            return success(heap, socket.meta.copy_to(heap));
        case fd:
            return success(heap, Term::small(socket.descriptor()));
        case domain:
            return success(heap, name_or_number(kDomains, socket.identity.domain));
        default:
            return refuse_option(context, option);
    }
}

}  // namespace clause::sockets
