-module(f_crypto).
-export([lines/0]).

-define(KEY, <<1:256>>).
-define(SMALL, 64).
-define(LARGE, (1 bsl 20)).

-spec lines() -> [{string(), fun(() -> fun(() -> term()))}].
lines() ->
    Stream = fun() -> crypto:crypto_init(aes_256_ctr, ?KEY, <<2:128>>, true) end,
    Sealer = fun() -> crypto:crypto_one_time_aead_init(aes_256_gcm, ?KEY, 16, true) end,
    lists:append(
      [sized("SHA-256", 150000, 50, fun(Data) -> crypto:hash(sha256, Data) end),
       sized("SHA3-256", 60000, 20, fun(Data) -> crypto:hash(sha3_256, Data) end),
       sized("HMAC-SHA-512", 25000, 30, fun(Data) -> crypto:mac(hmac, sha512, ?KEY, Data) end),
       sized("AES-256-CBC", 70000, 40, fun(Data) -> crypto:crypto_one_time(aes_256_cbc, ?KEY, <<2:128>>, Data, true) end),
       sized("AES-256-GCM", 50000, 150, fun(Data) -> seal(aes_256_gcm, Data) end),
       sized("ChaCha20-Poly1305", 50000, 100, fun(Data) -> seal(chacha20_poly1305, Data) end),
       sized("random bytes", 100000, 150, fun(Data) -> byte_size(crypto:strong_rand_bytes(byte_size(Data))) end),
       [{"AES-256-CTR through a state, 64 bytes", fun() -> through(Stream(), fun crypto:crypto_update/2, 400000) end},
        {"AES-256-GCM through a state, 64 bytes", fun() -> through(Sealer(), fun seal_with/2, 80000) end},
        {"PBKDF2, 200,000 rounds", fun() -> fun() -> crypto:pbkdf2_hmac(sha256, ?KEY, ?KEY, 200000, 32) end end}]]).

-spec sized(string(), pos_integer(), pos_integer(), fun((binary()) -> term())) ->
          [{string(), fun(() -> fun(() -> term()))}].
sized(Label, SmallTimes, LargeTimes, Operation) ->
    [{Label ++ Suffix, fun() -> repeated(Operation, binary:copy(<<"x">>, Size), Times) end}
     || {Suffix, Size, Times} <- [{", 64 bytes", ?SMALL, SmallTimes}, {", 1 MB", ?LARGE, LargeTimes}]].

-spec through(crypto:crypto_state(), fun((crypto:crypto_state(), binary()) -> binary()), pos_integer()) ->
          fun(() -> term()).
through(State, Operation, Times) ->
    repeated(fun(Data) -> byte_size(Operation(State, Data)) end, <<0:?SMALL/unit:8>>, Times).

-spec seal(atom(), binary()) -> binary().
seal(Cipher, Data) -> element(2, crypto:crypto_one_time_aead(Cipher, ?KEY, <<2:96>>, Data, <<"header">>, true)).

-spec seal_with(crypto:crypto_state(), binary()) -> binary().
seal_with(State, Data) -> crypto:crypto_one_time_aead(State, <<2:96>>, Data, <<"header">>).

-spec repeated(fun((binary()) -> term()), binary(), pos_integer()) -> fun(() -> term()).
repeated(Operation, Data, Times) -> fun() -> erlang:phash2(repeat(Operation, Data, Times)) end.

-spec repeat(fun((binary()) -> term()), binary(), pos_integer()) -> term().
repeat(Operation, Data, 1) -> Operation(Data);
repeat(Operation, Data, Times) ->
    Operation(Data),
    repeat(Operation, Data, Times - 1).
