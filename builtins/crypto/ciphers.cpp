// Ciphers without authentication, in one call or through a state.
#include <openssl/rand.h>

#include "builtins/crypto/algorithms.hpp"
#include "builtins/crypto/families.hpp"
#include "builtins/crypto/portions.hpp"
#include "core/map/map.hpp"

namespace clause::crypto {
namespace {

constexpr Errors kErrors{"api_ng.c"};

struct Options {
    /// OTP also takes `undefined`, which decrypts but pads as if it encrypted.
    Term encrypt = "true"_atom;
    /// With `undefined`, a last block that is not full is dropped.
    Term padding = "undefined"_atom;

    Result read(Term options, int argument);
    bool adds_padding() const { return encrypt != "false"_atom; }
    bool is_pkcs() const { return padding == "pkcs_padding"_atom; }
    bool fills_block() const { return padding == "zero"_atom || padding == "random"_atom; }
};

bool is_direction(Term term) { return term.is_boolean() || term == "undefined"_atom; }

Result Options::read(Term options, int argument) {
    if (is_direction(options)) return encrypt = options;
    if (list_length(options) < 0)
        return kErrors.badarg(argument, "Options are not a boolean or a proper list");
    bool has_direction = false;
    for (; options.is_cons(); options = options.tail()) {
        if (!Tuple::has_arity(options.head(), 2))
            return kErrors.badarg(argument, "Options must be a property list!");
        const Tuple option(options.head());
        if (option[0] == "encrypt"_atom) {
            if (std::exchange(has_direction, true))
                return kErrors.badarg(argument, "'encrypt' option is present more than once!");
            encrypt = option[1];
            if (!is_direction(encrypt))
                return kErrors.badarg(argument, "The 'encrypt' option must be a boolean!");
        } else if (option[0] == "padding"_atom) {
            if (padding != "undefined"_atom)
                return kErrors.badarg(argument, "The 'padding' option is present more than once!");
            padding = option[1];
            if (padding != "undefined"_atom && padding != "none"_atom && !is_pkcs() && !fills_block())
                return kErrors.badarg(argument, "Bad 'padding' option value");
        } else {
            return kErrors.badarg(argument, "Bad tag in option: ", option[0]);
        }
    }
    return kOk;
}

/// A cipher under way. Its methods write at `output` and move that on.
class Stream {
  public:
    Result begin(Heap &heap, Term name, Term key, Term iv, Term options, int options_argument);
    Result update(std::span<const std::uint8_t> input, std::uint8_t *&output);
    Result end(std::uint8_t *&output);
    Result describe(Heap &heap) const;

    /// The most that updates with `size` bytes in all can write, as less than a block is ever held back
    /// (or one whole block, for another).
    std::uint64_t room_for(std::uint64_t size) const { return size + missing_after(size); }
    /// The same for a stream that is then ended.
    std::uint64_t room_for_whole(std::uint64_t size) const {
        return room_for(size + int{options_.is_pkcs()});
    }

  private:
    Result set_key(const Cipher &cipher, Bytes key, const std::uint8_t *iv);
    Result pad(std::uint8_t *&output);
    /// Blocks are powers of two.
    std::size_t missing_after(std::uint64_t size) const { return -size & (block_size_ - 1); }
    int transform(std::span<const std::uint8_t> input, std::uint8_t *&output);

    CipherContext context_;
    Options options_;
    std::size_t block_size_ = 1;
    std::uint64_t bytes_read_ = 0;
    std::int64_t padding_size_ = -1;
};

Result Stream::begin(Heap &heap, Term name, Term key_data, Term iv_data, Term options, int options_argument) {
    TRY(options_.read(options, options_argument));
    const std::optional<Bytes> key = flatten_iodata(heap, key_data);
    if (!key || key->size() > kMostBytes / 8) return kErrors.badarg(1, "Bad key");
    if (!name.is_atom()) return kErrors.badarg(0, "Cipher id is not an atom");
    const Cipher *cipher = find_cipher(name);
    if (cipher == nullptr) return kErrors.badarg(0, "Unknown cipher");
    if (!cipher->takes_key_of(key->size())) return kErrors.badarg(1, "Bad key size");
    if (cipher->is_aead) return kErrors.badarg(0, "Missing arguments for this cipher");
    if (cipher->method == nullptr) return kErrors.notsup(0, "Cipher not supported in this libcrypto version");
    if (iv_data == "undefined"_atom)
        return kErrors.notsup(kNoArgument, "Dynamic IV is not supported since OTP 27.0");
    if (cipher->iv_size == 0) return set_key(*cipher, *key, nullptr);
    const std::optional<Bytes> iv = flatten_iodata(heap, iv_data);
    if (!iv) return kErrors.badarg(2, "Bad iv type");
    if (iv->size() != cipher->iv_size) return kErrors.badarg(2, "Bad iv size");
    return set_key(*cipher, *key, iv->data());
}

Result Stream::set_key(const Cipher &cipher, Bytes key, const std::uint8_t *iv) {
    block_size_ = cipher.block_size;
    context_.reset(EVP_CIPHER_CTX_new());
    if (!context_) return kErrors.error(kNoArgument, "Can't allocate context");
    EVP_CIPHER_CTX *const context = context_.get();
    const int encrypts = int{options_.encrypt.is_true()};
    const EVP_CIPHER *method = cipher.method;
    if (cipher.key_size == 0) {
        TRY(kErrors.check(
            EVP_CipherInit_ex2(context, std::exchange(method, nullptr), nullptr, nullptr, encrypts, nullptr),
            "Can't initialize context, step 1"));
        if (EVP_CIPHER_CTX_set_key_length(context, int(key.size())) <= 0)
            return kErrors.error(1, "Can't initialize context, key_length");
        if (cipher.name == "rc2_cbc"_atom)
            TRY(kErrors.check(
                EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_SET_RC2_KEY_BITS, int(key.size() * 8), nullptr),
                "ctrl rc2_cbc key"));
    }
    TRY(kErrors.check(EVP_CipherInit_ex2(context, method, key.data(), iv, encrypts, nullptr),
                      "Can't initialize key or iv"));
    if (block_size_ > 1 && !options_.is_pkcs()) EVP_CIPHER_CTX_set_padding(context, 0);
    return kOk;
}

int Stream::transform(std::span<const std::uint8_t> input, std::uint8_t *&output) {
    if (input.empty()) return 1;
    int written = 0;
    const int status = EVP_CipherUpdate(context_.get(), output, &written, input.data(), int(input.size()));
    output += written;
    return status;
}

Result Stream::update(std::span<const std::uint8_t> input, std::uint8_t *&output) {
    bytes_read_ += input.size();
    return kErrors.check(transform(input, output), "Can't update");
}

Result Stream::pad(std::uint8_t *&output) {
    const std::size_t missing = missing_after(bytes_read_);
    padding_size_ = std::int64_t(missing == 0 && options_.is_pkcs() ? block_size_ : missing);
    if (missing == 0) return kOk;
    if (options_.padding == "none"_atom)
        return kErrors.error(kNoArgument, "Padding 'none' but unfilled last block");
    if (!options_.fills_block()) return kOk;
    std::uint8_t filling[EVP_MAX_BLOCK_LENGTH] = {};
    if (options_.padding == "random"_atom) TRY(kErrors.check(RAND_bytes(filling, int(missing)), "Can't pad"));
    return kErrors.check(transform({filling, missing}, output), "Can't pad");
}

Result Stream::end(std::uint8_t *&output) {
    if (options_.adds_padding()) TRY(pad(output));
    if (options_.padding == "undefined"_atom) return kOk;
    int written = 0;
    const int status = EVP_CipherFinal_ex(context_.get(), output, &written);
    output += written;
    return kErrors.check(status, options_.adds_padding() ? "Padding failed" : "Can't finalize");
}

Result Stream::describe(Heap &heap) const {
    const Term pairs[] = {"size"_atom,         heap.make_unsigned(bytes_read_),
                          "padding_size"_atom, Term::small(padding_size_),
                          "padding_type"_atom, options_.padding,
                          "encrypt"_atom,      Term::boolean(options_.adds_padding())};
    return make_map(heap, pairs);
}

/// Where a job reads, and the binary that it fills.
struct Buffers {
    Bytes input;
    std::uint8_t *start;
    std::uint8_t *next = start;

    Result pass(Stream &stream, std::size_t offset, std::size_t count) {
        return stream.update(input.subspan(offset, count), next);
    }
    Term written(Heap &heap, Term output) const { return shortened(heap, output, next - start); }
};

struct WholeStream {
    Stream stream;
    Buffers buffers;

    Result step(std::size_t offset, std::size_t count) { return buffers.pass(stream, offset, count); }
    Result finish(Heap &heap, Term output) {
        TRY(stream.end(buffers.next));
        return buffers.written(heap, output);
    }
};

Result one_time(Context &context, Term name, Term key, Term iv, Term text, Term options) {
    const std::optional<Bytes> input = flatten_iodata(context.heap, text);
    if (!input) return kErrors.badarg(3, "expected binary as data");
    Stream stream;
    TRY(stream.begin(context.heap, name, key, iv, options, 4));
    const NewBitstring output = allocate_binary(context.heap, stream.room_for_whole(input->size()));
    TRY(output.term);
    return run_in_portions(context, WholeStream{std::move(stream), {*input, output.data}}, input->size(),
                           output.term, input->term);
}

struct CipherState final : ResourceOf<CipherState> {
    static constexpr std::size_t kLibraryBytes = 1000;

    explicit CipherState(Stream begun) : ResourceOf(kLibraryBytes), stream(std::move(begun)) {}

    Mutex mutex;
    Stream stream;
};

Result init(Heap &heap, Term name, Term key, Term iv, Term options) {
    if (!name.is_atom()) return kErrors.badarg(0, "Expected cipher name atom");
    Stream stream;
    TRY(stream.begin(heap, name, key, iv, options, 3));
    return heap.adopt_resource(*new CipherState(std::move(stream)));
}

/// Another process may use the state between two portions. The output has room even so: whole blocks never
/// give more than their own size.
struct StreamUpdate {
    CipherState *state;
    Buffers buffers;

    Result step(std::size_t offset, std::size_t count) {
        const Lock lock(state->mutex);
        return buffers.pass(state->stream, offset, count);
    }
    Result finish(Heap &heap, Term output) const { return buffers.written(heap, output); }
};

Result update(Context &context, Term handle, Term text) {
    const std::optional<Bytes> input = flatten_iodata(context.heap, text);
    if (!input) return kErrors.badarg(1, "expected binary");
    CipherState *state = CipherState::from(handle);
    if (state == nullptr) return kErrors.badarg(0, "Bad State");
    const NewBitstring output = allocate_binary(context.heap, state->stream.room_for(input->size()));
    TRY(output.term);
    return run_in_portions(context, StreamUpdate{state, {*input, output.data}}, input->size(), output.term,
                           input->term, handle);
}

Result final_block(Heap &heap, Term handle) {
    CipherState *state = CipherState::from(handle);
    if (state == nullptr) return kErrors.badarg(0, "Bad State");
    const NewBitstring output = allocate_binary(heap, EVP_MAX_BLOCK_LENGTH);
    TRY(output.term);
    std::uint8_t *next = output.data;
    const Lock lock(state->mutex);
    TRY(state->stream.end(next));
    return shortened(heap, output.term, next - output.data);
}

Result get_data(Heap &heap, Term handle) {
    CipherState *state = CipherState::from(handle);
    if (state == nullptr) return kErrors.badarg(0, "Bad State");
    const Lock lock(state->mutex);
    return state->stream.describe(heap);
}

/// crypto.erl passes at most 20,000 bytes at a time.
Result exclusive_or(Heap &heap, Bytes a, Bytes b) {
    if (a.size() != b.size()) return badarg();
    const NewBitstring output = allocate_binary(heap, a.size());
    TRY(output.term);
    charge_bytes(a.size());
    for (std::size_t index = 0; index < a.size(); ++index) output.data[index] = a[index] ^ b[index];
    return output.term;
}

}  // namespace

BuiltinTable cipher_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<one_time, nullptr, 3>("ng_crypto_one_time_nif"),
        crypto_nif<init>("ng_crypto_init_nif"),
        crypto_nif<update, nullptr, 1>("ng_crypto_update_nif"),
        crypto_nif<final_block>("ng_crypto_final_nif"),
        crypto_nif<get_data>("ng_crypto_get_data_nif"),
        crypto_nif<exclusive_or>("do_exor"),
    };
    return kEntries;
}

}  // namespace clause::crypto
