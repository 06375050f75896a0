%% Hashes, MACs, ciphers and random bytes. What is printed stands for the bytes that OTP gives.
-module(crypto_tests).
-export([main/1]).

%% Long enough for several portions, and no multiple of a block.
-define(LONG, 150001).

main(_) ->
    published_answers(),
    [show(Kind, lists:sort(crypto:supports(Kind))) || Kind <- [hashs, ciphers, macs, curves, kems, public_keys, rsa_opts]],
    show(hashes, [hashing(Type) || Type <- lists:sort(crypto:supports(hashs))]),
    show(extendable, [crypto:hash_xof(Type, bytes(300), Bits) || Type <- [shake128, shake256], Bits <- [0, 12, 4000]]),
    show(macs, [authentication(Type, Subtype, bytes(Size))
                || {Type, Subtype, Size} <- [{hmac, sha256, 0}, {hmac, sha3_224, 200}, {hmac, md4, 5}, {cmac, aes_cbc, 24},
                                             {cmac, des_ede3_cbc, 24}, {poly1305, undefined, 32}]]),
    show(derived, [crypto:pbkdf2_hmac(Type, <<"secret">>, <<>>, Rounds, 70) || {Type, Rounds} <- [{sha224, 1}, {sha512, 2500}]]),
    [show(Cipher, ciphering(Cipher, crypto:cipher_info(Cipher))) || Cipher <- lists:sort(crypto:supports(ciphers))],
    show(key_sizes, [crypto:crypto_one_time(Cipher, bytes(Size), bytes(8), bytes(16), true)
                     || Cipher <- [rc2_cbc, rc4, blowfish_cbc], Size <- [1, 5, 40]]),
    [io:format("~w~n", [padding(Padding, Size)]) || Padding <- [undefined, none, zero, pkcs_padding], Size <- [16, 21]],
    long_messages(),
    randomness(),
    [io:format("~0p~n", [failure(Fun)]) || Fun <- faults()].

published_answers() ->
    <<16#ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad:256>> = crypto:hash(sha256, "abc"),
    <<16#effcdf6ae5eb2fa2d27416d5f184df9c259a7c79:160>> = crypto:mac(hmac, sha, "Jefe", "what do ya want for nothing?"),
    <<16#4b007901b765489abead49d926f721d065a429c1:160>> = crypto:pbkdf2_hmac(sha, <<"password">>, <<"salt">>, 4096, 20),
    {<<16#0388dace60b6a392f328c2b971b2fe78:128>>, <<16#ab6e47d42cec13bdf53a67b21257bddf:128>>} =
        crypto:crypto_one_time_aead(aes_128_gcm, <<0:128>>, <<0:96>>, <<0:128>>, <<>>, true),
    <<3, 1>> = crypto:exor([1, <<2>>], <<2, 3>>),
    true = crypto:hash_equals(<<"same">>, <<"same">>),
    false = crypto:hash_equals(<<"same">>, <<"sane">>).

hashing(Type) ->
    Begun = crypto:hash_update(crypto:hash_init(Type), "front"),
    Digest = crypto:hash(Type, ["front", bytes(21000)]),
    Digest = crypto:hash_final(crypto:hash_update(Begun, bytes(21000))),
    {Digest, crypto:hash_final(Begun), maps:get(block_size, crypto:hash_info(Type))}.

authentication(Type, Subtype, Key) ->
    Code = crypto:mac(Type, Subtype, Key, ["front", bytes(?LONG)]),
    State = crypto:mac_init(Type, Subtype, Key),
    Code = crypto:mac_final(crypto:mac_update(crypto:mac_update(State, "front"), bytes(?LONG))),
    {Code, crypto:macN(Type, Subtype, Key, <<>>, 4)}.

ciphering(Cipher, #{prop_aead := true, key_length := KeySize}) ->
    Key = bytes(KeySize),
    Sealer = crypto:crypto_one_time_aead_init(Cipher, Key, 12, true),
    Opener = crypto:crypto_one_time_aead_init(Cipher, Key, 12, false),
    [begin
         {Text, IV} = {bytes(Size), <<Size:96>>},
         {Secret, Tag} = crypto:crypto_one_time_aead(Cipher, Key, IV, Text, Header, 12, true),
         Text = crypto:crypto_one_time_aead(Cipher, Key, IV, Secret, Header, Tag, false),
         error = crypto:crypto_one_time_aead(Cipher, Key, IV, Secret, ["x", Header], Tag, false),
         error = crypto:crypto_one_time_aead(Opener, IV, [Secret, <<0:96>>], Header),
         Sealed = <<Secret/binary, Tag/binary>>,
         Sealed = crypto:crypto_one_time_aead(Sealer, IV, Text, Header),
         Text = crypto:crypto_one_time_aead(Opener, IV, Sealed, Header),
         Sealed
     end || {Size, Header} <- [{5, "header"}, {0, <<>>}, {300, <<>>}, {0, "header"}, {?LONG, "header"}]];
ciphering(Cipher, #{key_length := KeySize, iv_length := IVSize} = Info) ->
    {Key, IV, Text} = {bytes(KeySize), bytes(IVSize), bytes(160)},
    Secret = crypto:crypto_one_time(Cipher, Key, IV, Text, true),
    <<Front:7/binary, Back/binary>> = Secret,
    State = crypto:crypto_init(Cipher, Key, IV, false),
    Text = iolist_to_binary([crypto:crypto_update(State, Part) || Part <- [Front, <<>>, Back]]),
    {Secret, lists:sort(maps:to_list(Info))}.

padding(Padding, Size) ->
    State = crypto:crypto_init(aes_128_cbc, bytes(16), bytes(16), [{padding, Padding}]),
    Front = crypto:crypto_update(State, bytes(Size)),
    Back = try crypto:crypto_final(State) catch error:{Class, _, _} -> Class end,
    {Padding, Front, Back, lists:sort(maps:to_list(crypto:crypto_get_data(State)))}.

long_messages() ->
    <<_:3, Unaligned:?LONG/binary, _/bits>> = bytes(?LONG + 1),
    Pass = fun(Text, Encrypts) ->
               Options = [{encrypt, Encrypts}, {padding, pkcs_padding}],
               crypto:crypto_one_time(aes_256_cbc, bytes(32), bytes(16), Text, Options)
           end,
    Unaligned = Pass(Pass(Unaligned, true), false),
    Huge = binary:copy(bytes(1000), 1100),
    show(long, [Pass(Unaligned, true), crypto:crypto_one_time_aead(aes_128_ccm, bytes(16), bytes(12), Huge, Huge, true)]).

randomness() ->
    <<>> = crypto:strong_rand_bytes(0),
    <<_:(?LONG - 16)/binary, Last:16/binary>> = crypto:strong_rand_bytes(?LONG),
    false = lists:member(Last, [<<0:128>>, crypto:strong_rand_bytes(16)]),
    ok = crypto:rand_seed(<<"more entropy">>),
    [begin
         crypto:rand_seed_alg(Generator),
         [1, 2, 3] = lists:usort([rand:uniform(3) || _ <- lists:seq(1, 200)])
     end || Generator <- [crypto, crypto_cache]],
    [begin
         crypto:rand_seed_alg(Generator, "seed"),
         show(Generator, [rand:uniform(1000), rand:bytes(20)])
     end || Generator <- [crypto_aes, crypto_prng1]].

faults() ->
    Key = bytes(16),
    [fun() -> crypto:hash(sha0, "") end,
     fun() -> crypto:hash_update(make_ref(), "") end,
     fun() -> crypto:mac(hmac, sha0, "", "") end,
     fun() -> crypto:mac(cmac, aes_128_cbc, "short", "") end,
     fun() -> crypto:mac(poly1305, "short", "") end,
     fun() -> crypto:pbkdf2_hmac(md5, <<>>, <<>>, 5000, 1) end,
     fun() -> crypto:pbkdf2_hmac(sha, <<>>, <<>>, 0, 1) end,
     fun() -> crypto:crypto_init(aes_128_cbc, Key, "short", true) end,
     fun() -> crypto:crypto_init(aes_128_cbc, Key, undefined, true) end,
     fun() -> crypto:crypto_init(aes_128_gcm, Key, bytes(12), true) end,
     fun() -> crypto:crypto_init(aes_128_ecb, Key, [{colour, red}]) end,
     fun() -> crypto:crypto_one_time(des_ede3_cbc, Key, bytes(8), "", true) end,
     fun() -> crypto:crypto_one_time(aes_128_ecb, Key, bytes(?LONG), [{padding, none}]) end,
     fun() -> crypto:crypto_one_time(aes_128_ecb, Key, Key, [{encrypt, false}, {padding, pkcs_padding}]) end,
     fun() -> crypto:crypto_one_time_aead(aes_128_gcm, Key, <<>>, "", "", true) end,
     fun() -> crypto:crypto_one_time_aead(aes_128_gcm, Key, bytes(12), "", "", 17, true) end,
     fun() -> crypto:crypto_one_time_aead(aes_128_ccm, Key, bytes(12), "", "", 5, true) end,
     fun() -> crypto:hash_equals(<<1>>, <<>>) end,
     fun() -> crypto:strong_rand_bytes(-1) end].

failure(Fun) ->
    try Fun()
    catch
        error:{Class, {File, Line}, Description}:Stack when is_integer(Line) ->
            [{_, _, _, Where} | _] = Stack,
            {Class, File, Description, proplists:get_value(error_info, Where)};
        error:Reason ->
            Reason
    end.

bytes(Size) -> binary:part(binary:copy(list_to_binary(lists:seq(1, 251)), Size div 251 + 1), 0, Size).

show(Label, Term) -> io:format("~w: ~w~n", [Label, erlang:phash2(Term)]).
