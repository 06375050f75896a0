// What a driver sends: data, and terms that it describes in postfix order.
#include <cmath>

#include "core/external/external.hpp"
#include "core/map/map.hpp"
#include "core/memory/heap.hpp"
#include "core/support/work_stack.hpp"
#include "core/term/bitstring.hpp"
#include "native/driver/native_driver.hpp"

namespace clause {
namespace {

/// Sends `header` as a list of bytes that goes on with `tail`, which has `size` bytes.
int send_with_header(Port &port, Heap &heap, std::string_view header, Term tail, std::size_t size) {
    port.send_data(heap, tail.is_none() ? tail : heap.make_string(header, tail), header.size() + size);
    return 0;
}

class TermReader {
  public:
    TermReader(Heap &heap, std::span<const ErlDrvTermData> words) : heap_(heap), words_(words) {}

    /// None unless the words describe exactly one term.
    Term read() {
        while (!words_.empty()) {
            const Term term = read_one();
            if (term.is_none()) return term;
            stack_.push(term);
        }
        return stack_.size() == 1 ? stack_.top() : Term::none();
    }

  private:
    /// Gives what `make` makes of the next words, taken as its parameters.
    template <class... Parameters>
    Term with(auto make) {
        if (words_.size() < sizeof...(Parameters)) return Term::none();
        const ErlDrvTermData *next = words_.data();
        words_ = words_.subspan(sizeof...(Parameters));
        return std::apply(make, std::tuple<Parameters...>{std::bit_cast<Parameters>(*next++)...});
    }

    template <class Value>
    Term with_pointee(auto make) {
        return with<const Value *>(
            [&](const Value *value) { return value == nullptr ? Term::none() : make(*value); });
    }

    Term with_bytes(auto make) {
        return with<const char *, std::int64_t>([&](const char *data, std::int64_t size) {
            return size < 0 || (data == nullptr && size != 0) ? Term::none()
                                                              : make(std::string_view(data, size));
        });
    }

    /// The next word counts groups of `width` terms, which are taken off the stack.
    Term with_parts(std::size_t width, auto make) {
        return with<Word>([&](Word count) {
            if (count > stack_.size() / width) return Term::none();
            stack_.truncate(stack_.size() - count * width);
            return make(std::span<const Term>(stack_.data() + stack_.size(), count * width));
        });
    }

    template <class View>
    Term immediate() {
        return with<Term>([](Term term) { return View::matches(term) ? term : Term::none(); });
    }

    Term binary_part(ErlDrvBinary *binary, Word size, Word start) {
        Blob *blob = as_blob(binary);
        if (blob == nullptr || size > blob->capacity() || start > blob->capacity() - size)
            return Term::none();
        return make_binary_in(heap_, *blob, {blob->data() + start, size});
    }

    Term read_one() {
        using Parts = std::span<const Term>;
        const auto integer = [this](std::int64_t value) { return heap_.make_integer(value); };
        const auto natural = [this](Word value) { return heap_.make_unsigned(value); };
        const ErlDrvTermData type = words_.front();
        words_ = words_.subspan(1);
        switch (type) {
            case ERL_DRV_NIL:
                return Term::nil();
            case ERL_DRV_ATOM:
                return immediate<Atom>();
            case ERL_DRV_PID:
                return immediate<Pid>();
            case ERL_DRV_PORT:
                return immediate<PortId>();
            case ERL_DRV_INT:
                return with<std::int64_t>(integer);
            case ERL_DRV_UINT:
                return with<Word>(natural);
            case ERL_DRV_INT64:
                return with_pointee<std::int64_t>(integer);
            case ERL_DRV_UINT64:
                return with_pointee<Word>(natural);
            case ERL_DRV_FLOAT:
                return with_pointee<double>([this](double value) {
                    return std::isfinite(value) ? heap_.make_float(value) : Term::none();
                });
            case ERL_DRV_BINARY:
                return with<ErlDrvBinary *, Word, Word>(
                    [this](auto... given) { return binary_part(given...); });
            case ERL_DRV_BUF2BINARY:
                return with_bytes([this](std::string_view bytes) { return make_binary(heap_, bytes); });
            case ERL_DRV_STRING:
                return with_bytes([this](std::string_view bytes) { return heap_.make_string(bytes); });
            case ERL_DRV_STRING_CONS:
                return with_bytes([this](std::string_view bytes) {
                    return stack_.empty() ? Term::none() : heap_.make_string(bytes, stack_.pop());
                });
            case ERL_DRV_EXT2TERM:
                return with_bytes([this](std::string_view bytes) {
                    return decode_external(heap_, byte_span(bytes.data(), bytes.size()));
                });
            case ERL_DRV_TUPLE:
                return with_parts(1, [this](Parts elements) { return heap_.make_tuple(elements); });
            case ERL_DRV_LIST:
                return with_parts(1, [this](Parts parts) {
                    return parts.empty() ? Term::none()
                                         : heap_.make_list(parts.first(parts.size() - 1), parts.back());
                });
            case ERL_DRV_MAP:
                return with_parts(2, [this](Parts pairs) {
                    const Term map = make_map(heap_, pairs);
                    return map.is_none() || Map(map).size() == pairs.size() / 2 ? map : Term::none();
                });
            default:
                return Term::none();
        }
    }

    Heap &heap_;
    std::span<const ErlDrvTermData> words_;
    WorkStack<Term> stack_;
};

/// Gives 1 if the term was sent, 0 if nobody is there to get it, and -1 if it is not valid.
int send_term(const Port &port, Term receiver, const ErlDrvTermData *words, int count) {
    Heap scratch;
    const Term message = count < 0 ? Term::none() : TermReader(scratch, {words, std::size_t(count)}).read();
    if (message.is_none()) return -1;
    return int(receiver.is_local_pid() && port.send(Pid(receiver), message));
}

}  // namespace

extern "C" {

int driver_output2(ErlDrvPort handle, char *header, ErlDrvSizeT header_size, char *bytes, ErlDrvSizeT size) {
    Port &port = NativePort::of(handle).port;
    if (header == nullptr) header_size = 0;
    if (Heap scratch; bytes == nullptr && port.options.line_length == 0)
        return send_with_header(port, scratch, {header, header_size}, Term::nil(), 0);
    port.send_data(byte_span(bytes, size), byte_span(header, header_size));
    return 0;
}

int driver_output(ErlDrvPort handle, char *bytes, ErlDrvSizeT size) {
    return driver_output2(handle, nullptr, 0, bytes, size);
}

int driver_output_binary(ErlDrvPort handle, char *header, ErlDrvSizeT header_size, ErlDrvBinary *binary,
                         ErlDrvSizeT start, ErlDrvSizeT size) {
    if (binary == nullptr) return driver_output2(handle, header, header_size, nullptr, 0);
    NativePort::of(handle).port.send_data(byte_span(binary->orig_bytes + start, size),
                                          byte_span(header, header == nullptr ? 0 : header_size),
                                          as_blob(binary));
    return 0;
}

/// Each piece becomes a binary, of which the last is the tail of the list.
int driver_outputv(ErlDrvPort handle, char *header, ErlDrvSizeT header_size, ErlIOVec *vector,
                   ErlDrvSizeT skipped) {
    if (vector->size <= skipped) return driver_output2(handle, header, header_size, nullptr, 0);
    Port &port = NativePort::of(handle).port;
    WorkStack<IoChunk> chunks;
    PieceVector::of(*vector).for_each_after(skipped, [&chunks](IoChunk chunk) { chunks.push(chunk); });
    Heap scratch;
    Term data = Term::nil();
    while (!chunks.empty() && !data.is_none()) {
        const auto [bytes, blob] = chunks.pop();
        if (port.options.is_binary) {
            const Term binary =
                blob != nullptr ? make_binary_in(scratch, *blob, bytes) : make_binary(scratch, bytes);
            data = data.is_nil() || binary.is_none() ? binary : scratch.cons(binary, data);
        } else {
            data = scratch.make_string({reinterpret_cast<const char *>(bytes.data()), bytes.size()}, data);
        }
    }
    return send_with_header(port, scratch, {header, header == nullptr ? 0 : header_size}, data,
                            vector->size - skipped);
}

int driver_send_term(ErlDrvPort handle, ErlDrvTermData receiver, ErlDrvTermData *words, int count) {
    return send_term(NativePort::of(handle).port, Term::from_word(receiver), words, count);
}

int driver_output_term(ErlDrvPort handle, ErlDrvTermData *words, int count) {
    const Port &port = NativePort::of(handle).port;
    return send_term(port, port.owner(), words, count);
}

int erl_drv_send_term(ErlDrvTermData id, ErlDrvTermData receiver, ErlDrvTermData *words, int count) {
    const Counted<Port> port = find_port(Term::from_word(id));
    return port ? send_term(*port, Term::from_word(receiver), words, count) : -1;
}

int erl_drv_output_term(ErlDrvTermData id, ErlDrvTermData *words, int count) {
    const Counted<Port> port = find_port(Term::from_word(id));
    return port ? send_term(*port, port->owner(), words, count) : -1;
}

}  // extern "C"

}  // namespace clause
